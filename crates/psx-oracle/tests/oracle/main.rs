//! The oracle as its users see it. Expected values are from psx-spx unless a test says otherwise.

mod agreement;
mod assembler;
mod bios;
mod controls;
mod cpu;
mod debugger;
mod dma;
mod hooks;
mod kernel_boot;
mod kernel_cards;
mod kernel_drive;
mod kernel_files;
mod kernel_interrupts;
mod kernel_library;
mod rig;
mod screen;
mod snapshots;
mod stalls;
mod symbols;
mod timers;
mod timing;
mod traps;
