//! Every function of the kernel, and the numbers that it is called by.

use std::fmt;

use super::{Arguments, Halt, halt};
use super::{
    boot, card, cd, events, files, graphics, heap, interrupts, numbers, pads, printf, strings,
    threads,
};
use crate::fault::Cause;
use crate::isa::Reg;
use crate::machine::Machine;

/// One of the kernel's three tables of functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// Called at address 0xa0.
    A,
    /// Called at address 0xb0.
    B,
    /// Called at address 0xc0.
    C,
}

impl Table {
    pub(crate) const ALL: [Self; 3] = [Self::A, Self::B, Self::C];

    /// Where a program jumps, with the function's number in `t1`.
    pub fn address(self) -> u32 {
        0xa0 + 0x10 * self as u32
    }

    /// The function's name, if our kernel has it.
    pub fn name_of(self, number: u32) -> Option<&'static str> {
        let found = FUNCTIONS
            .iter()
            .find(|function| function.numbers.contains(&(self, number)));
        found.map(|function| function.name)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}0")
    }
}

pub(super) enum Body {
    /// It gives the value for `v0`.
    Rust(fn(&mut Machine, Arguments) -> u32),
    /// A label in the kernel's source.
    Mips(&'static str),
}

pub(super) struct Function {
    pub name: &'static str,
    /// None, for a function that only the kernel's own code calls.
    pub numbers: &'static [(Table, u32)],
    pub body: Body,
}

macro_rules! functions {
    ($([$($table:ident $number:literal),*] $name:ident = $kind:ident($body:expr);)*) => {
        &[$(Function {
            name: stringify!($name),
            numbers: &[$((Table::$table, $number)),*],
            body: Body::$kind($body),
        }),*]
    };
}

pub(super) const FUNCTIONS: &[Function] = functions! {
    [A 0x00, B 0x32] open = Rust(files::open);
    [A 0x01, B 0x33] lseek = Rust(files::seek);
    [A 0x02, B 0x34] read = Rust(files::read);
    [A 0x03, B 0x35] write = Rust(files::write);
    [A 0x04, B 0x36] close = Rust(files::close);
    [A 0x05, B 0x37] ioctl = Mips("return_0");
    [A 0x07, B 0x39] isatty = Mips("return_0");
    [A 0x08, B 0x3a] getc = Rust(|_, _| super::FAILED);
    [A 0x09, B 0x3b] putc = Rust(files::put);
    [B 0x40] cd = Rust(files::change_directory);
    [B 0x41] format = Rust(files::format);
    [B 0x42] firstfile = Rust(files::first_file);
    [B 0x43] nextfile = Rust(files::next_file);
    [B 0x44] rename = Rust(files::rename);
    [B 0x45] erase = Rust(files::erase);
    [B 0x46] undelete = Rust(files::undelete);
    [B 0x47] AddDrv = Rust(files::add_device);
    [B 0x48] DelDrv = Rust(files::remove_device);
    [B 0x54] _get_errno = Rust(files::last_error);
    [B 0x55] _get_error = Rust(files::error_of);
    [A 0x96, A 0x97, A 0x98, A 0x99] add_built_in_device = Mips("return_1");
    [C 0x12, C 0x13, C 0x1b] reset_terminal = Mips("return_0");

    [A 0x3b, B 0x3c] getchar = Mips("return_0");
    [A 0x3c, B 0x3d] putchar = Rust(printf::putchar);
    [A 0x3e, B 0x3f] puts = Rust(printf::puts);
    [A 0x3f] printf = Rust(printf::printf);

    [A 0x0a] todigit = Rust(numbers::todigit);
    [A 0x0c] strtoul = Rust(numbers::strtoul);
    [A 0x0d] strtol = Rust(numbers::strtol);
    [A 0x0e, A 0x0f] abs = Rust(|_, [value, ..]| (value as i32).unsigned_abs());
    [A 0x10, A 0x11] atoi = Rust(numbers::atoi);
    [A 0x12] atob = Rust(numbers::atob);
    [A 0x2f] rand = Rust(numbers::rand);
    [A 0x30] srand = Rust(numbers::srand);

    [A 0x15] strcat = Rust(strings::strcat);
    [A 0x16] strncat = Rust(strings::strncat);
    [A 0x17] strcmp = Rust(strings::strcmp);
    [A 0x18] strncmp = Rust(strings::strncmp);
    [A 0x19] strcpy = Rust(strings::strcpy);
    [A 0x1a] strncpy = Rust(strings::strncpy);
    [A 0x1b] strlen = Rust(|m, [string, ..]| m.string(string).len() as u32);
    [A 0x1c, A 0x1e] strchr = Rust(strings::strchr);
    [A 0x1d, A 0x1f] strrchr = Rust(strings::strrchr);
    [A 0x20] strpbrk = Rust(strings::strpbrk);
    [A 0x21] strspn = Rust(strings::strspn);
    [A 0x22] strcspn = Rust(strings::strcspn);
    [A 0x23] strtok = Rust(strings::strtok);
    [A 0x24] strstr = Rust(strings::strstr);
    [A 0x25] toupper = Rust(|_, [c, ..]| (c as u8).to_ascii_uppercase().into());
    [A 0x26] tolower = Rust(|_, [c, ..]| (c as u8).to_ascii_lowercase().into());
    [A 0x27] bcopy = Rust(strings::bcopy);
    [A 0x28] bzero = Rust(|m, [to, size, ..]| strings::memset(m, [to, 0, size, 0]));
    [A 0x2a] memcpy = Rust(strings::memcpy);
    [A 0x2b] memset = Rust(strings::memset);
    [A 0x2c] memmove = Rust(strings::memmove);
    [A 0x29, A 0x2d] memcmp = Rust(strings::memcmp);
    [A 0x2e] memchr = Rust(strings::memchr);
    [A 0x31] qsort = Mips("qsort");
    [A 0x35] lsearch = Mips("lsearch");
    [A 0x36] bsearch = Mips("bsearch");
    [] swap = Rust(strings::swap);

    [A 0x33] malloc = Rust(heap::malloc);
    [A 0x34] free = Rust(heap::free);
    [A 0x37] calloc = Rust(heap::calloc);
    [A 0x38] realloc = Rust(heap::realloc);
    [A 0x39] InitHeap = Rust(heap::init);
    [B 0x00] alloc_kernel_memory = Rust(heap::allocate_own);
    [B 0x01] free_kernel_memory = Rust(heap::free_own);
    [C 0x08] SysInitMemory = Rust(heap::init_own);

    [A 0x13] setjmp = Mips("setjmp");
    [A 0x14] longjmp = Mips("longjmp");
    [A 0x06, A 0x3a, B 0x38] exit = Mips("exit");
    [A 0x41] LoadTest = Rust(boot::load_header);
    [A 0x42] Load = Rust(boot::load);
    [A 0x43] Exec = Mips("Exec");
    [A 0x51] LoadExec = Mips("LoadExec");
    [A 0x44] FlushCache = Mips("return_0");
    [A 0x45] init_a0_b0_c0_vectors = Rust(|m, _| boot::install(m, 0xa0..0xd0));
    [C 0x07] InstallExceptionHandlers = Rust(|m, _| boot::install(m, 0x80..0x90));
    [A 0x9c] SetConf = Rust(boot::configure);
    [A 0x9d] GetConf = Rust(boot::configuration);
    [A 0x9f] SetMem = Rust(boot::set_memory_size);
    [A 0xa1] SystemError = Rust(|m, [kind, code, ..]| halt(m, Cause::SystemError { kind: char::from(kind as u8), code }));
    [A 0xb4] GetSystemInfo = Rust(boot::system_info);
    [B 0x51] Krom2RawAdd = Mips("Krom2RawAdd");
    [B 0x56] GetC0Table = Mips("GetC0Table");
    [B 0x57] GetB0Table = Mips("GetB0Table");
    [] load_for_exec = Rust(boot::load_for_exec);
    [] record_exit = Rust(boot::record_exit);

    [A 0x46, A 0x47] GPU_dw = Rust(graphics::load_image);
    [A 0x48] SendGP1Command = Rust(graphics::control);
    [A 0x49] GPU_cw = Rust(graphics::send_word);
    [A 0x4a] GPU_cwp = Rust(graphics::send_words);
    [A 0x4b] send_gpu_linked_list = Rust(graphics::send_list);
    [A 0x4c] gpu_abort_dma = Rust(graphics::abort);
    [A 0x4d] GetGPUStatus = Rust(graphics::status);
    [A 0x4e] gpu_sync = Rust(graphics::sync);

    [A 0x54, A 0x71] _96_init = Rust(cd::init);
    [A 0x56, A 0x72] _96_remove = Rust(cd::remove);
    [A 0x95, A 0x9e, A 0xa2, A 0xa3] cd_interrupt_setting = Mips("return_1");
    [A 0x78] CdAsyncSeekL = Rust(cd::seek);
    [A 0x7c] CdAsyncGetStatus = Rust(cd::report_status);
    [A 0x7e] CdAsyncReadSector = Rust(cd::read_on);
    [A 0x81] CdAsyncSetMode = Rust(cd::complete);
    [A 0xa4] CdGetLbn = Rust(cd::first_sector);
    [A 0xa5] CdReadSector = Rust(cd::read_sectors);
    [A 0xa6] CdGetStatus = Rust(cd::status);

    [A 0x55, A 0x70] _bu_init = Mips("return_0");
    [A 0xab, B 0x4d] _card_info = Rust(card::info);
    [A 0xac] _card_load = Rust(card::load);
    [A 0xad] _card_auto = Mips("return_0");
    [A 0xaf] card_write_test = Rust(card::write_test);
    [B 0x4a] InitCARD = Rust(pads::init_for_cards);
    [B 0x4b] StartCARD = Rust(pads::start);
    [B 0x4c] StopCARD = Rust(pads::stop);
    [B 0x4e] _card_write = Rust(card::write_frame);
    [B 0x4f] _card_read = Rust(card::read_frame);
    [B 0x50] _new_card = Mips("return_1");
    [B 0x58] _card_chan = Rust(card::last_port);
    [B 0x5c, B 0x5d] _card_status = Rust(card::status);

    [B 0x12] InitPAD = Rust(pads::init);
    [B 0x13] StartPAD = Rust(pads::start);
    [B 0x14] StopPAD = Rust(pads::stop);
    [B 0x15] PAD_init = Rust(pads::init_and_start);
    [B 0x16] PAD_dr = Rust(pads::buttons);
    [B 0x5b] ChangeClearPAD = Rust(pads::set_acknowledging);
    [] enable_pads = Rust(pads::enable);
    [] poll_pads = Rust(pads::poll);

    [B 0x07] DeliverEvent = Rust(|m, [class, spec, ..]| { events::deliver(m, class, spec); 0 });
    [B 0x08] OpenEvent = Rust(events::open);
    [B 0x09] CloseEvent = Rust(events::close);
    [B 0x0a] WaitEvent = Mips("WaitEvent");
    [B 0x0b] TestEvent = Mips("TestEvent");
    [B 0x0c] EnableEvent = Rust(events::enable);
    [B 0x0d] DisableEvent = Rust(events::disable);
    [B 0x20] UnDeliverEvent = Rust(|m, [class, spec, ..]| { events::undeliver(m, class, spec); 0 });
    [] next_callback = Rust(|m, _| m.kernel.callbacks.pop_front().unwrap_or(0));

    [B 0x0e] OpenTh = Rust(threads::open);
    [B 0x0f] CloseTh = Rust(threads::close);
    [B 0x10] ChangeTh = Mips("ChangeTh");
    [A 0x40] SystemErrorUnresolvedException = Rust(threads::unresolved);
    [] begin_trap = Rust(threads::begin_trap);

    [B 0x02] init_timer = Rust(interrupts::init_counter);
    [B 0x03] get_timer = Rust(interrupts::read_counter);
    [B 0x04] enable_timer_irq = Rust(interrupts::unmask_counter);
    [B 0x05] disable_timer_irq = Rust(interrupts::mask_counter);
    [B 0x06] restart_timer = Rust(interrupts::restart_counter);
    [B 0x17] ReturnFromException = Mips("ReturnFromException");
    [B 0x18] ResetEntryInt = Rust(interrupts::reset_entry_hook);
    [B 0x19] HookEntryInt = Rust(interrupts::set_entry_hook);
    [C 0x00] EnqueueTimerAndVblankIrqs = Rust(|m, [priority, ..]| interrupts::enqueue_own(m, priority, "counter_entry"));
    [C 0x01] EnqueueSyscallHandler = Rust(|m, [priority, ..]| interrupts::enqueue_own(m, priority, "trap_entry"));
    [C 0x0c] InitDefInt = Rust(|m, [priority, ..]| interrupts::enqueue_own(m, priority, "default_entry"));
    [C 0x02] SysEnqIntRP = Rust(interrupts::enqueue);
    [C 0x03] SysDeqIntRP = Rust(interrupts::dequeue);
    [C 0x0a] ChangeClearRCnt = Rust(interrupts::set_counter_acknowledging);
    [C 0x0d] SetIrqAutoAck = Rust(interrupts::set_default_acknowledging);
    [] begin_counters = Rust(interrupts::begin_counters);
    [] default_interrupts = Rust(interrupts::default_interrupts);

    // The console's own table has nothing at these.
    [
        A 0x57, A 0x58, A 0x59, A 0x5a, A 0x73, A 0x74, A 0x75, A 0x76, A 0x77, A 0x79, A 0x7a, A 0x7b,
        A 0x7d, A 0x7f, A 0x80, A 0x82, A 0x83, A 0x84, A 0x85, A 0x86, A 0x87, A 0x88, A 0x89, A 0x8a,
        A 0x8b, A 0x8c, A 0x8d, A 0x8e, A 0x8f, A 0xb0, A 0xb1, A 0xb3, C 0x0e, C 0x0f, C 0x10, C 0x11,
        C 0x14
    ] nothing = Mips("return_0");
    [] unknown_a = Rust(|m, _| unknown(m, Table::A));
    [] unknown_b = Rust(|m, _| unknown(m, Table::B));
    [] unknown_c = Rust(|m, _| unknown(m, Table::C));
    [] return_to_host = Rust(|m, _| { m.halt = Some(Halt::Returned); 0 });
};

fn unknown(m: &mut Machine, table: Table) -> u32 {
    let cause = Cause::UnknownCall {
        table,
        number: m.cpu.reg(Reg::T1),
        caller: m.cpu.reg(Reg::RA).wrapping_sub(8),
    };
    halt(m, cause)
}
