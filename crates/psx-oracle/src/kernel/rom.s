# The part of the kernel that calls the program back or waits, and so runs as MIPS code.
# The rest is Rust, reached through a stub for each function: see calls.rs.

reset:  b reset; nop

        .org 0xbfc00100
        .word 0x19951204, 3             # the date and flags of the kernel that programs expect
.asciz "psx-oracle"
        .org 0xbfc0012c
version: .asciz "CEX-3000/1001/1002 psx-oracle"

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

# A function in Rust goes on here to call the function in t9, and then the one in t8 with the
# first one's result and v1.
call_then:
        addiu sp, sp, -32; sw ra, 24(sp); sw t8, 20(sp)
        jalr t9; sw v1, 16(sp)
        lw t8, 20(sp); lw a1, 16(sp); lw ra, 24(sp); addiu sp, sp, 32
        jr t8; move a0, v0

# Or here, if it has delivered events that have callbacks. t9 is the time that it has left.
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

# ---- Executables.

LoadTest:                               # (name, header)
        b 1f; li t0, 0                  # t0: whether to read the body too
Load:   li t0, 1
1:      addiu sp, sp, -40; sw ra, 32(sp); sw s0, 28(sp); sw s1, 24(sp); sw s2, 20(sp); sw t0, 16(sp)
        move s1, a1; jal open; li a1, 1
        bltz v0, 3f; li s2, 0           # s2: the result
        move s0, v0; move a0, s0; li a1, SECTOR_BUFFER; jal read; li a2, 0x800
        slti t0, v0, 0x800; bnez t0, 2f; nop
        jal copy_header; move a0, s1
        lw t0, 16(sp); move s2, v0; beqz t0, 2f; move a0, s0
        lw a2, 12(s1); lw a1, 8(s1); addiu a2, a2, 0x7ff; srl a2, a2, 11; sll a2, a2, 11
        jal read; li s2, 1
2:      jal close; move a0, s0
3:      move v0, s2; lw ra, 32(sp); lw s0, 28(sp); lw s1, 24(sp); lw s2, 20(sp)
        jr ra; addiu sp, sp, 40

_boot:  li sp, BOOT_STACK; jal restart; nop
        li s0, BOOT_FILE; li t0, CONFIGURATION; lw s1, 8(t0)
        b start_file; li s2, 0
LoadExec:                               # (name, stack's base, stack's offset)
        move s0, a0; move s1, a1; move s2, a2
        li a0, 2; syscall               # leaves the critical section
start_file:
        addiu sp, sp, -16; li a1, EXE_HEADER; jal Load; move a0, s0
        beqz v0, no_executable; move a0, s0
        li a0, EXE_HEADER; sw s1, 0x20(a0); sw s2, 0x24(a0)
        li a1, 1; jal Exec; li a2, 0
        b exit; move a0, v0

# The first executable's return address. No call comes before it, so a backtrace ends there.
returned:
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

# A patch finds the settings from the first two instructions.
GetConf:
        lui t0, %hi(CONFIGURATION + 8); lw t1, %lo(CONFIGURATION + 8)(t0)
        lw t2, %lo(CONFIGURATION + 4)(t0); lw t3, %lo(CONFIGURATION)(t0)
        sw t1, 0(a2); sw t2, 0(a0)
        jr ra; sw t3, 0(a1)

# ---- Files and cards.

getc:   addiu sp, sp, -24; sw ra, 20(sp); addiu a1, sp, 16
        jal read; li a2, 1
        lw ra, 20(sp); blez v0, 1f; li v0, -1
        lb v0, 16(sp)
1:      jr ra; addiu sp, sp, 24

putc:   addiu sp, sp, -24; sw ra, 20(sp); sb a0, 16(sp); move a0, a1; addiu a1, sp, 16
        jal write; li a2, 1
        lw ra, 20(sp); nop
        jr ra; addiu sp, sp, 24

_card_wait:                             # (slot)
        addiu sp, sp, -24; sw ra, 20(sp); sw a0, 16(sp)
1:      jal pass_card_time; nop
        andi t0, v0, 1; lw a0, 16(sp); lw ra, 20(sp); beqz t0, 1b; nop
        jr ra; addiu sp, sp, 24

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

# Quicksort about the middle element, with the elements equal to it kept together. Equal keys end
# in an order that depends on every step.
qsort:                                  # (base, count, width, compare)
        mult a1, a2; mflo a1; addu a1, a1, a0
sort_range:                             # (start, end, width, compare)
        addiu sp, sp, -56; sw ra, 48(sp)
        sw s0, 16(sp); sw s1, 20(sp); sw s2, 24(sp); sw s3, 28(sp)
        sw s4, 32(sp); sw s5, 36(sp); sw s6, 40(sp); sw s7, 44(sp)
        move s0, a0; move s1, a1; move s2, a2; move s3, a3
        # s4 and s5 close in from the ends. s6 to s7 are the elements equal to the middle one.
1:      subu t0, s1, s0; slt t1, s2, t0; beqz t1, end_search; sll t1, s2, 1
        divu t0, t1; mflo t0; mult t0, s2; mflo t0; addu s6, s0, t0; move s7, s6
        move s4, s0; subu s5, s1, s2
2:      sltu t0, s4, s6; beqz t0, 3f; move a0, s4       # from below
        jalr s3; move a1, s6
        bgtz v0, 3f; move a0, s4
        bltz v0, 2b; addu s4, s4, s2
        move s4, a0; subu s6, s6, s2; move a1, s6; jal swap; move a2, s2
        b 2b; nop
3:      sltu t0, s7, s5; beqz t0, 5f; move a0, s7       # from above
        jalr s3; move a1, s5
        bgtz v0, 4f; move a1, s5
        bltz v0, 3b; subu s5, s5, s2
        move s5, a1; addu s7, s7, s2; move a0, s7; jal swap; move a2, s2
        b 3b; nop
4:      move a0, s4; jal swap; move a2, s2              # a small element is above
        bne s4, s6, 7f; addu s4, s4, s2
        addu s6, s6, s2; addu s7, s7, s2; move a0, s5; move a1, s7; jal swap; move a2, s2
        b 3b; nop
7:      b 2b; subu s5, s5, s2
5:      beq s4, s6, 6f; move a0, s5                     # a large element is below, with no room above
        move a1, s4; jal swap; move a2, s2
        subu s6, s6, s2; subu s7, s7, s2; move s5, s7; move a0, s4; move a1, s6; jal swap; move a2, s2
        b 2b; nop
6:      subu t0, s6, s0; subu t1, s1, s7; slt t0, t0, t1; move a2, s2   # the smaller side first
        bnez t0, 8f; move a3, s3
        addu a0, s7, s2; jal sort_range; move a1, s1
        b 1b; move s1, s6
8:      move a0, s0; jal sort_range; move a1, s6
        b 1b; addu s0, s7, s2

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

GetSysSp:
        li v0, EXCEPTION_STACK
        jr ra; nop

use_floating_point:                     # as a console's do, and it has no such coprocessor
        .word 0x44800000                # mtc1 zero, $0
        jr ra; nop

tty_name: .asciz "tty"
cdrom_name: .asciz "cdrom"
card_name: .asciz "bu"
tty_description: .asciz "CONSOLE"
cdrom_description: .asciz "CD-ROM"
card_description: .asciz "MEMORY CARD"
terminal_file: .asciz "tty00:"
        .align 4
