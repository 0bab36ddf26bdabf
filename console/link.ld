/* The kernel has the first 64 KiB and the stack the last 64. The heap is what the program leaves. */
ENTRY(start)

SECTIONS {
    . = 0x80010000;
    .text : { KEEP(*(.text.start)) *(.text .text.*) }
    .data : ALIGN(8) { KEEP(*(.exports)) *(.rodata .rodata.* .data .data.* .sdata .sdata.* .got) }
    .bss (NOLOAD) : ALIGN(8) {
        bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(8);
    }
    heap_start = .;
    heap_end = 0x801f0000;
    /DISCARD/ : { *(.MIPS.abiflags .reginfo .eh_frame .comment .pdr .mdebug.*) }
}
