//! Where the kernel keeps things in the first 64 KB of RAM.
//!
//! Programs read and patch the tables directly, so those are where the console has them.

/// Declares constants for Rust and for the kernel's assembly source at once.
macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub(super) const $name: u32 = $value;)*

        pub(super) const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

shared_constants! {
    RAM_MEGABYTES = 0x60;
    // The table of tables: each entry is an address, then a size in bytes.
    CHAINS = 0x100;
    /// Leads to the address of the running thread's block.
    PROCESS = 0x108;
    THREADS = 0x110;
    EVENTS = 0x120;
    FILES = 0x140;
    DEVICES = 0x150;
    BOOT_ARGUMENT = 0x180;
    /// Where the kernel's RAM ends.
    USER_RAM = 0x1_0000;

    A_TABLE = 0x200;
    A_CALLS = 0xc0;
    B_TABLE = 0x874;
    B_CALLS = 0x100;
    C_TABLE = 0x674;
    C_CALLS = 0x80;

    /// The start of the exception handler, which SDK libraries overwrite in part.
    EXCEPTION_HANDLER = 0x8000_0c80;
    /// Where in it `InitCARD` puts a call.
    EARLY_CARD_CALL = 0x8000_0cf0;
    /// `ChangeClearPAD`. Libraries patch at fixed distances from it, up to 6.5 KB.
    PAD_DRIVER = 0x8000_43d0;
    /// Holds the address of the buffer that an interrupt ends by jumping through.
    ENTRY_HOOK = 0x7500;
    /// An executable's header, for `LoadExec`.
    EXE_HEADER = 0x8000_7510;
    /// The number of threads, the number of events, and the top of the stack.
    CONFIGURATION = 0x8000_7550;
    HIDDEN_PAD_BUFFERS = 0x8000_7560;
    /// The file control block of `firstfile`.
    SEARCH_BLOCK = 0x8000_75b0;
    TOKEN_BUFFER = 0x8000_7600;
    /// The name of the executable that `_boot` starts.
    BOOT_FILE = 0x8000_7700;
    SECTOR_BUFFER = 0x8000_7800;
    FILE_BLOCKS = 0x8000_8648;
    /// The state of `rand`, where a console has it.
    RANDOM_SEED = 0x8000_9010;
    /// Handlers run here and not on the program's stack, whose stale words it may read.
    EXCEPTION_STACK = 0x8000_c000;
    /// The stack of a program that asks for none.
    BOOT_STACK = 0x801f_ff00;
    KERNEL_HEAP = 0x8000_e000;
    KERNEL_HEAP_SIZE = 0x2000;

    THREAD_SIZE = 0xc0;
    THREAD_REGISTERS = 8;
    // From the first register.
    SAVED_PC = 0x80;
    SAVED_HI = 0x84;
    SAVED_LO = 0x88;
    SAVED_STATUS = 0x8c;
    SAVED_CAUSE = 0x90;

    EVENT_SIZE = 0x1c;
    EVENT_STATUS = 4;
    EVENT_DISABLED = 0x1000;
    EVENT_ARMED = 0x2000;
    EVENT_READY = 0x4000;

    FILE_SIZE = 0x2c;
    DEVICE_SIZE = 0x50;
    I_STAT = 0x1f80_1070;
    DPCR = 0x1f80_10f0;
}
