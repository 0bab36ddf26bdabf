# What the kernel puts in the first 64 KB of RAM, apart from its tables of calls.

# Programs with null pointers read these, and some depend on the values.
        .word 3, 0x275a0c80, 0x03400008, 0

        .org 0x80000060
        .word 2, 0, 0xff

        .org 0x80000080
        lui k0, %hi(EXCEPTION_HANDLER); addiu k0, k0, %lo(EXCEPTION_HANDLER); jr k0; nop
        .org 0x800000a0
        la t0, call_a; jr t0; nop
        la t0, call_b; jr t0; nop
        la t0, call_c; jr t0; nop

        .org 0x80000000 + FILES
        .word FILE_BLOCKS, 0x2c0, 0, 0, devices, devices_end - devices

# Libraries overwrite the first 14 words with others that leave the same in k0 and save the
# same four registers, and put calls of their own in the 16 words from +0x70.
        .org EXCEPTION_HANDLER
        lw k0, PROCESS(zero); nop; lw k0, 0(k0); nop; addiu k0, k0, THREAD_REGISTERS
        sw at, 0x04(k0); sw v0, 0x08(k0); sw v1, 0x0c(k0); sw ra, 0x7c(k0)
        .org EXCEPTION_HANDLER + 0xb0
        la v0, exception; jr v0; nop

# Nothing runs in the pad driver but the functions whose addresses libraries work out. Two words
# stand for code that libraries blank.
        .org PAD_DRIVER
        la t0, ChangeClearPAD; jr t0; nop
        .org PAD_DRIVER + 0x3dc
clips_output: .word -1
        .org PAD_DRIVER + 0x62c
acknowledges_blank: .word -1
        .org PAD_DRIVER + 0x7a0
        la t0, set_pad_output; jr t0; nop
        .org PAD_DRIVER + 0x884
        la t0, enable_pads; jr t0; li a0, 1
        la t0, enable_pads; jr t0; li a0, 0

# The kernel's own entries in the chains: the next, the second function, the first.
        .org 0x80006d00
trap_entry:     .word 0, end_trap, begin_trap, 0
counter_entry:  .word 0, end_counters, begin_counters, 0
pad_entry:      .word 0, 0, poll_pads, 0
cd_entry:       .word 0, ReturnFromException, CdromIoIrqFunc1, 0
default_entry:  .word 0, 0, default_interrupts, 0

# After its name, flags, sector size and description, a device has these functions:
#   init, open, in_out, close, ioctl, read, write, erase, undelete,
#   firstfile, nextfile, format, chdir, rename, remove, test
devices:
        .word tty_name, 1, 1, tty_description
        .word return_0, return_0, dev_tty_in_out, return_0, return_0, return_0, return_0, dev_refuse, dev_refuse
        .word return_0, return_0, dev_refuse, dev_refuse, dev_refuse, return_0, return_0
        .word cdrom_name, 0x14, 0x800, cdrom_description
        .word return_0, dev_cd_open, return_0, return_0, return_0, dev_cd_read, return_0, dev_refuse, dev_refuse
        .word dev_cd_firstfile, dev_cd_nextfile, dev_refuse, dev_cd_chdir, dev_refuse, return_0, return_0
        .word card_name, 0x14, 0x80, card_description
        .word return_0, dev_card_open, return_0, return_0, return_0, dev_card_read, dev_card_write, dev_card_erase, dev_card_undelete
        .word dev_card_firstfile, dev_card_nextfile, dev_card_format, dev_refuse, dev_card_rename, return_0, return_0
        .space 0x230                    # room for seven more
devices_end:

# `InitCARD` copies this call into the exception handler. Libraries read the address from it, and
# write five words 0x28 bytes further on, which never run here.
early_card_call:
        lui v0, %hi(early_card); addiu v0, v0, %lo(early_card); jalr v0; nop
early_card:
        jr ra; nop
        .space 0x40

        .org 0x80000000 + ENTRY_HOOK
        .word default_entry_hook
