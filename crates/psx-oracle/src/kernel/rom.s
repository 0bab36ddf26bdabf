# The part of the kernel that calls the program back or waits, and so runs as MIPS code.
# The rest is Rust, reached through a stub for each function: see calls.rs.

reset:  b reset; nop

        .org 0xbfc00100
        .word 0x19951204, 3             # the date and flags of the kernel that programs expect
version: .asciz "psx-oracle kernel"

        .org 0xbfc00180                 # the vector while SR's BEV bit is set
        la k0, EXCEPTION_HANDLER
        jr k0; nop

# ---- Calls. t1 holds the number, and only t0 is lost.

call_a: sltiu t0, t1, A_CALLS; beqz t0, unknown_a; sll t0, t1, 2
        lw t0, A_TABLE(t0); nop
        jr t0; nop
call_b: sltiu t0, t1, B_CALLS; beqz t0, unknown_b; sll t0, t1, 2
        lw t0, B_TABLE(t0); nop
        jr t0; nop
call_c: sltiu t0, t1, C_CALLS; beqz t0, unknown_c; sll t0, t1, 2
        lw t0, C_TABLE(t0); nop
        jr t0; nop

# A function in Rust goes on here to let its time pass, t9 turns of two cycles, so that
# interrupts are served meanwhile.
spend:  bnez t9, spend; addiu t9, t9, -1
        jr ra; nop

# Or here, if it has also delivered events that have callbacks.
run_callbacks:
        addiu sp, sp, -32; sw ra, 24(sp); sw v0, 20(sp); sw t9, 16(sp)
1:      jal next_callback; nop
        beqz v0, 2f; nop
        jalr v0; nop
        b 1b; nop
2:      lw ra, 24(sp); lw t9, 16(sp); lw v0, 20(sp)
        b spend; addiu sp, sp, 32

# ---- Exceptions. ram.s has saved at, v0, v1 and ra, and k0 points at the thread's registers.

exception:
        sw a0, 0x10(k0); sw a1, 0x14(k0); sw a2, 0x18(k0); sw a3, 0x1c(k0)
        sw t0, 0x20(k0); sw t1, 0x24(k0); sw t2, 0x28(k0); sw t3, 0x2c(k0)
        sw t4, 0x30(k0); sw t5, 0x34(k0); sw t6, 0x38(k0); sw t7, 0x3c(k0)
        sw s0, 0x40(k0); sw s1, 0x44(k0); sw s2, 0x48(k0); sw s3, 0x4c(k0)
        sw s4, 0x50(k0); sw s5, 0x54(k0); sw s6, 0x58(k0); sw s7, 0x5c(k0)
        sw t8, 0x60(k0); sw t9, 0x64(k0); sw k1, 0x6c(k0); sw gp, 0x70(k0)
        sw sp, 0x74(k0); sw fp, 0x78(k0)
        mfc0 t0, $14; mfc0 t1, $12; mfc0 t2, $13; mfhi t3; mflo t4
        sw t0, SAVED_PC(k0); sw t1, SAVED_STATUS(k0); sw t2, SAVED_CAUSE(k0)
        sw t3, SAVED_HI(k0); sw t4, SAVED_LO(k0)
        li sp, EXCEPTION_STACK - 16
        lw s3, CHAINS(zero); move fp, sp; addiu s4, s3, 32
1:      lw s6, 0(s3); addiu s3, s3, 8
2:      beqz s6, 4f; nop
        lw s1, 8(s6); lw s0, 4(s6)
        beqz s1, 3f; nop
        jalr s1; nop
        beqz v0, 3f; move a0, v0
        beqz s0, 3f; nop
        jalr s0; nop
3:      lw s6, 0(s6)
        b 2b; nop
4:      bne s3, s4, 1b; li a1, 1
        lw a0, ENTRY_HOOK(zero)
        b longjmp; nop

ReturnFromException:
        lw k0, PROCESS(zero); nop; lw k0, 0(k0); nop; addiu k0, k0, THREAD_REGISTERS
        lw t0, SAVED_HI(k0); lw t1, SAVED_LO(k0); lw t2, SAVED_STATUS(k0)
        mthi t0; mtlo t1; mtc0 t2, $12
        lw at, 0x04(k0); lw v0, 0x08(k0); lw v1, 0x0c(k0)
        lw a0, 0x10(k0); lw a1, 0x14(k0); lw a2, 0x18(k0); lw a3, 0x1c(k0)
        lw t0, 0x20(k0); lw t1, 0x24(k0); lw t2, 0x28(k0); lw t3, 0x2c(k0)
        lw t4, 0x30(k0); lw t5, 0x34(k0); lw t6, 0x38(k0); lw t7, 0x3c(k0)
        lw s0, 0x40(k0); lw s1, 0x44(k0); lw s2, 0x48(k0); lw s3, 0x4c(k0)
        lw s4, 0x50(k0); lw s5, 0x54(k0); lw s6, 0x58(k0); lw s7, 0x5c(k0)
        lw t8, 0x60(k0); lw t9, 0x64(k0); lw k1, 0x6c(k0); lw gp, 0x70(k0)
        lw sp, 0x74(k0); lw fp, 0x78(k0); lw ra, 0x7c(k0); lw k0, SAVED_PC(k0); nop
        jr k0; rfe

default_entry_hook:
        .word ReturnFromException, EXCEPTION_STACK - 16; .space 40

# The second halves of the kernel's own handlers. a0 is what the first half returned.
end_trap:                               # 1: a syscall, done. 2: nobody has dealt with it
        li t0, 1; beq a0, t0, ReturnFromException; li t1, 0x40
        jal call_a; nop
        b ReturnFromException; nop
end_counters:                           # the interrupts to acknowledge
        li t0, I_STAT; not a0, a0
        b ReturnFromException; sw a0, 0(t0)

# ---- Control flow.

setjmp: sw ra, 0(a0); sw sp, 4(a0); sw fp, 8(a0); sw gp, 44(a0)
        sw s0, 12(a0); sw s1, 16(a0); sw s2, 20(a0); sw s3, 24(a0)
        sw s4, 28(a0); sw s5, 32(a0); sw s6, 36(a0); sw s7, 40(a0)
        jr ra; li v0, 0

longjmp:
        lw ra, 0(a0); lw sp, 4(a0); lw fp, 8(a0); lw gp, 44(a0)
        lw s0, 12(a0); lw s1, 16(a0); lw s2, 20(a0); lw s3, 24(a0)
        lw s4, 28(a0); lw s5, 32(a0); lw s6, 36(a0); lw s7, 40(a0)
        jr ra; move v0, a1

ChangeTh:
        move a1, a0; li a0, 3
        andi a1, a1, 0xffff; sll t0, a1, 7; sll a1, a1, 6; addu a1, a1, t0
        lw t0, THREADS(zero); nop; addu a1, a1, t0
        syscall
        jr ra; nop

LoadExec:
        jal load_for_exec; nop
        beqz v0, returned; move a0, v0
        li a1, 1; jal Exec; li a2, 0
returned:                               # the boot executable's return address too
        move a0, v0
exit:   jal record_exit; nop
1:      b 1b; nop

Exec:   sw s0, 0x38(a0); sw ra, 0x34(a0); sw sp, 0x28(a0); sw fp, 0x2c(a0); sw gp, 0x30(a0)
        move s0, a0
        lw t0, 0x18(s0); lw t1, 0x1c(s0); nop; addu t1, t0, t1
1:      sltu t2, t0, t1; beqz t2, 2f; addiu t0, t0, 4
        b 1b; sw zero, -4(t0)
2:      lw t0, 0x20(s0); lw t1, 0x24(s0)
        beqz t0, 3f; move a0, a1
        addu sp, t0, t1; move fp, sp
3:      lw t0, 0(s0); lw gp, 4(s0)
        jalr t0; move a1, a2
        lw ra, 0x34(s0); lw sp, 0x28(s0); lw fp, 0x2c(s0); lw gp, 0x30(s0); lw s0, 0x38(s0)
        jr ra; li v0, 1

# ---- Events that are polled. As plain code, their loops can be skipped like any other.

TestEvent:
        b 1f; li t3, 0                  # t3: the status to wait through
WaitEvent:
        li t3, EVENT_ARMED
1:      andi a0, a0, 0xffff; sll t0, a0, 5; sll a0, a0, 2; subu a0, t0, a0
        lw t1, EVENTS + 4(zero); lw t0, EVENTS(zero)
        sltu v0, a0, t1; beqz v0, 4f; addu a0, a0, t0
2:      lw t0, EVENT_STATUS(a0)
        beqz t3, 3f; nop
        beq t0, t3, 2b
3:      xori t0, t0, EVENT_READY; sltiu v0, t0, 1
        beqz v0, 4f; li t0, EVENT_ARMED
        sw t0, EVENT_STATUS(a0)
4:      jr ra; nop

# ---- Sorting and searching, with the program's comparison.

qsort:                                  # (base, count, width, compare), by Shell's method
        addiu sp, sp, -56; sw ra, 48(sp)
        sw s0, 16(sp); sw s1, 20(sp); sw s2, 24(sp); sw s3, 28(sp)
        sw s4, 32(sp); sw s5, 36(sp); sw s6, 40(sp); sw s7, 44(sp)
        move s0, a0; move s1, a1; move s2, a2; move s3, a3; move s4, a1
1:      sra s4, s4, 1; blez s4, end_search; move s5, s4     # s4: the gap; s5: the next to place
2:      slt t0, s5, s1; beqz t0, 1b; subu s6, s5, s4
        addiu s5, s5, 1
3:      bltz s6, 2b; mult s6, s2
        mflo s7; addu s7, s7, s0; mult s4, s2; mflo a1; addu a1, a1, s7; sw a1, 52(sp)
        jalr s3; move a0, s7
        blez v0, 2b; move a0, s7
        lw a1, 52(sp); jal swap; move a2, s2
        b 3b; subu s6, s6, s4

lsearch:                                # (key, base, count, width, compare)
        b 1f; li t1, 31                 # t1: the shift from the count to the element to try
bsearch:
        li t1, 1
1:      lw t0, 16(sp); addiu sp, sp, -56; sw ra, 48(sp)
        sw s0, 16(sp); sw s1, 20(sp); sw s2, 24(sp); sw s3, 28(sp)
        sw s4, 32(sp); sw s5, 36(sp); sw s6, 40(sp); sw s7, 44(sp)
        move s0, a0; move s1, a1; move s2, a2; move s3, a3; move s4, t0; move s5, t1
2:      blez s2, end_search; li v0, 0
        srlv s6, s2, s5; mult s6, s3; mflo s7; addu s7, s7, s1; move a0, s0
        jalr s4; move a1, s7
        move t0, v0; beqz t0, end_search; move v0, s7
        bgtz t0, 3f; li t1, 1
        bne s5, t1, 3f; nop
        b 2b; move s2, s6
3:      addu s1, s7, s3; subu s2, s2, s6
        b 2b; addiu s2, s2, -1

end_search:
        lw ra, 48(sp)
        lw s0, 16(sp); lw s1, 20(sp); lw s2, 24(sp); lw s3, 28(sp)
        lw s4, 32(sp); lw s5, 36(sp); lw s6, 40(sp); lw s7, 44(sp)
        jr ra; addiu sp, sp, 56

# ---- Functions with nothing to do here.

return_0:
        jr ra; li v0, 0
return_1:
        jr ra; li v0, 1

GetB0Table:
        jr ra; li v0, B_TABLE
GetC0Table:
        jr ra; li v0, C_TABLE

Krom2RawAdd:                            # we have no font: every character is a blank
        la v0, blank_character
        jr ra; nop
blank_character:
        .space 32

tty_name: .asciz "tty"
cdrom_name: .asciz "cdrom"
card_name: .asciz "bu"
        .align 4
