//! Every function of the kernel, and the numbers that it is called by.
//!
//! To add a call, add a line to [`FUNCTIONS`]: its numbers, its name, and either a function in
//! Rust with its arguments, or in quotes a label of `rom.s`.

use std::fmt;

use super::{Halt, halt};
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
    Rust(fn(&mut Machine) -> u32),
    /// A label in the kernel's source.
    Mips(&'static str),
}

pub(super) struct Function {
    pub name: &'static str,
    /// None, for a function that only the kernel's own code calls.
    pub numbers: &'static [(Table, u32)],
    pub body: Body,
}

/// What a function in Rust may return.
trait Outcome {
    fn v0(self) -> u32;
}

impl Outcome for u32 {
    fn v0(self) -> u32 {
        self
    }
}

impl Outcome for bool {
    fn v0(self) -> u32 {
        self.into()
    }
}

impl Outcome for () {
    fn v0(self) -> u32 {
        0
    }
}

macro_rules! functions {
    ($(
        [$($table:ident $number:literal),*] $name:ident =
            $($label:literal)? $($($path:ident)::+ ($($argument:ident),*))?;
    )*) => {
        &[$(Function {
            name: stringify!($name),
            numbers: &[$((Table::$table, $number)),*],
            $(body: Body::Mips($label),)?
            $(body: Body::Rust(|m| {
                let [$($argument),*] = std::array::from_fn(|index| m.argument(index as u32));
                $($path)::+(m, $($argument),*).v0()
            }),)?
        }),*]
    };
}

pub(super) const FUNCTIONS: &[Function] = functions! {
    [A 0x00, B 0x32] open = files::open(name, mode);
    [A 0x01, B 0x33] lseek = files::seek(handle, offset, from);
    [A 0x02, B 0x34] read = files::read(handle, to, size);
    [A 0x03, B 0x35] write = files::write(handle, from, size);
    [A 0x04, B 0x36] close = files::close(handle);
    [A 0x05, B 0x37] ioctl = "return_0";
    [A 0x07, B 0x39] isatty = "return_0";
    [A 0x08, B 0x3a] getc = files::get();
    [A 0x09, B 0x3b] putc = files::put(byte, handle);
    [B 0x40] cd = files::change_directory(name);
    [B 0x41] format = files::format(name);
    [B 0x42] firstfile = files::first_file(name, entry);
    [B 0x43] nextfile = files::next_file(entry);
    [B 0x44] rename = files::rename(old, new);
    [B 0x45] erase = files::erase(name);
    [B 0x46] undelete = files::undelete(name);
    [B 0x47] AddDrv = files::add_device(description);
    [B 0x48] DelDrv = files::remove_device(name);
    [B 0x54] _get_errno = files::last_error();
    [B 0x55] _get_error = files::error_of(handle);
    [A 0x96, A 0x97, A 0x98, A 0x99] add_built_in_device = "return_1";
    [C 0x12, C 0x13, C 0x1b] reset_terminal = "return_0";

    [A 0x3b, B 0x3c] getchar = "return_0";
    [A 0x3c, B 0x3d] putchar = printf::putchar(byte);
    [A 0x3e, B 0x3f] puts = printf::puts(string);
    [A 0x3f] printf = printf::printf(format);

    [A 0x0a] todigit = numbers::todigit(byte);
    [A 0x0c] strtoul = numbers::strtoul(text, end_pointer, base);
    [A 0x0d] strtol = numbers::strtol(text, end_pointer, base);
    [A 0x0e, A 0x0f] abs = numbers::abs(value);
    [A 0x10, A 0x11] atoi = numbers::atoi(text);
    [A 0x12] atob = numbers::atob(text, result);
    [A 0x2f] rand = numbers::rand();
    [A 0x30] srand = numbers::srand(seed);

    [A 0x15] strcat = strings::strcat(to, from);
    [A 0x16] strncat = strings::strncat(to, from, most);
    [A 0x17] strcmp = strings::strcmp(first, second);
    [A 0x18] strncmp = strings::strncmp(first, second, most);
    [A 0x19] strcpy = strings::strcpy(to, from);
    [A 0x1a] strncpy = strings::strncpy(to, from, size);
    [A 0x1b] strlen = strings::strlen(string);
    [A 0x1c, A 0x1e] strchr = strings::strchr(string, wanted);
    [A 0x1d, A 0x1f] strrchr = strings::strrchr(string, wanted);
    [A 0x20] strpbrk = strings::strpbrk(string, set);
    [A 0x21] strspn = strings::strspn(string, set);
    [A 0x22] strcspn = strings::strcspn(string, set);
    [A 0x23] strtok = strings::strtok(string, separators);
    [A 0x24] strstr = strings::strstr(string, part);
    [A 0x25] toupper = strings::toupper(byte);
    [A 0x26] tolower = strings::tolower(byte);
    [A 0x27] bcopy = strings::bcopy(from, to, size);
    [A 0x28] bzero = strings::bzero(to, size);
    [A 0x2a] memcpy = strings::memcpy(to, from, size);
    [A 0x2b] memset = strings::memset(to, fill, size);
    [A 0x2c] memmove = strings::memmove(to, from, size);
    [A 0x29, A 0x2d] memcmp = strings::memcmp(first, second, size);
    [A 0x2e] memchr = strings::memchr(block, wanted, size);
    [A 0x31] qsort = "qsort";
    [A 0x35] lsearch = "lsearch";
    [A 0x36] bsearch = "bsearch";
    [] swap = strings::swap(first, second, size);

    [A 0x33] malloc = heap::malloc(size);
    [A 0x34] free = heap::free(block);
    [A 0x37] calloc = heap::calloc(count, each);
    [A 0x38] realloc = heap::realloc(old, size);
    [A 0x39] InitHeap = heap::init(address, size);
    [B 0x00] alloc_kernel_memory = heap::allocate_own(size);
    [B 0x01] free_kernel_memory = heap::free_own(block);
    [C 0x08] SysInitMemory = heap::init_own(address, size);

    [A 0x13] setjmp = "setjmp";
    [A 0x14] longjmp = "longjmp";
    [A 0x06, A 0x3a, B 0x38] exit = "exit";
    [A 0x41] LoadTest = boot::load_header(name, header);
    [A 0x42] Load = boot::load(name, header);
    [A 0x43] Exec = "Exec";
    [A 0x51] LoadExec = "LoadExec";
    [A 0x44] FlushCache = "return_0";
    [A 0x45] init_a0_b0_c0_vectors = boot::install_call_vectors();
    [C 0x07] InstallExceptionHandlers = boot::install_exception_vector();
    [A 0x9c] SetConf = boot::configure(event_count, thread_count, stack);
    [A 0x9d] GetConf = boot::configuration(event_count, thread_count, stack);
    [A 0x9f] SetMem = boot::set_memory_size(megabytes);
    [A 0xa1] SystemError = system_error(kind, code);
    [A 0xb4] GetSystemInfo = boot::system_info(index);
    [B 0x51] Krom2RawAdd = "Krom2RawAdd";
    [B 0x56] GetC0Table = "GetC0Table";
    [B 0x57] GetB0Table = "GetB0Table";
    [] load_for_exec = boot::load_for_exec(name, stack_base, stack_offset);
    [] record_exit = boot::record_exit(code);

    [A 0x46, A 0x47] GPU_dw = graphics::load_image(x, y, width, height, from);
    [A 0x48] SendGP1Command = graphics::control(command);
    [A 0x49] GPU_cw = graphics::send_word(word);
    [A 0x4a] GPU_cwp = graphics::send_words(from, count);
    [A 0x4b] send_gpu_linked_list = graphics::send_list(list);
    [A 0x4c] gpu_abort_dma = graphics::abort();
    [A 0x4d] GetGPUStatus = graphics::status();
    [A 0x4e] gpu_sync = graphics::sync();

    [A 0x54, A 0x71] _96_init = cd::init();
    [A 0x56, A 0x72] _96_remove = cd::remove();
    [A 0x95, A 0x9e, A 0xa2, A 0xa3] cd_interrupt_setting = "return_1";
    [A 0x78] CdAsyncSeekL = cd::seek(time);
    [A 0x7c] CdAsyncGetStatus = cd::report_status(to);
    [A 0x7e] CdAsyncReadSector = cd::read_on(count, to);
    [A 0x81] CdAsyncSetMode = cd::complete();
    [A 0xa4] CdGetLbn = cd::first_sector(name);
    [A 0xa5] CdReadSector = cd::read_sectors(count, first, to);
    [A 0xa6] CdGetStatus = cd::status();

    [A 0x55, A 0x70] _bu_init = "return_0";
    [A 0xab, B 0x4d] _card_info = card::info(port);
    [A 0xac] _card_load = card::load(port);
    [A 0xad] _card_auto = "return_0";
    [A 0xaf] card_write_test = card::write_test(port);
    [B 0x4a] InitCARD = pads::init_for_cards(with_pads);
    [B 0x4b] StartCARD = pads::start();
    [B 0x4c] StopCARD = pads::stop();
    [B 0x4e] _card_write = card::write_frame(port, frame, from);
    [B 0x4f] _card_read = card::read_frame(port, frame, to);
    [B 0x50] _new_card = "return_1";
    [B 0x58] _card_chan = card::last_port();
    [B 0x5c, B 0x5d] _card_status = card::status(slot);

    [B 0x12] InitPAD = pads::init(first, first_size, second, second_size);
    [B 0x13] StartPAD = pads::start();
    [B 0x14] StopPAD = pads::stop();
    [B 0x15] PAD_init = pads::init_and_start(kind, buttons);
    [B 0x16] PAD_dr = pads::buttons();
    [B 0x5b] ChangeClearPAD = pads::set_acknowledging(on);
    [] enable_pads = pads::enable(on);
    [] poll_pads = pads::poll();

    [B 0x07] DeliverEvent = events::deliver(class, spec);
    [B 0x08] OpenEvent = events::open(class, spec, mode, callback);
    [B 0x09] CloseEvent = events::close(handle);
    [B 0x0a] WaitEvent = "WaitEvent";
    [B 0x0b] TestEvent = "TestEvent";
    [B 0x0c] EnableEvent = events::enable(handle);
    [B 0x0d] DisableEvent = events::disable(handle);
    [B 0x20] UnDeliverEvent = events::undeliver(class, spec);
    [] next_callback = events::next_callback();

    [B 0x0e] OpenTh = threads::open(pc, stack, gp);
    [B 0x0f] CloseTh = threads::close(handle);
    [B 0x10] ChangeTh = "ChangeTh";
    [A 0x40] SystemErrorUnresolvedException = threads::unresolved();
    [] begin_trap = threads::begin_trap();

    [B 0x02] init_timer = interrupts::init_counter(number, target, flags);
    [B 0x03] get_timer = interrupts::read_counter(number);
    [B 0x04] enable_timer_irq = interrupts::unmask_counter(number);
    [B 0x05] disable_timer_irq = interrupts::mask_counter(number);
    [B 0x06] restart_timer = interrupts::restart_counter(number);
    [B 0x17] ReturnFromException = "ReturnFromException";
    [B 0x18] ResetEntryInt = interrupts::reset_entry_hook();
    [B 0x19] HookEntryInt = interrupts::set_entry_hook(buffer);
    [C 0x00] EnqueueTimerAndVblankIrqs = interrupts::enqueue_counters(priority);
    [C 0x01] EnqueueSyscallHandler = interrupts::enqueue_traps(priority);
    [C 0x0c] InitDefInt = interrupts::enqueue_default(priority);
    [C 0x02] SysEnqIntRP = interrupts::enqueue(priority, entry);
    [C 0x03] SysDeqIntRP = interrupts::dequeue(priority, entry);
    [C 0x0a] ChangeClearRCnt = interrupts::set_counter_acknowledging(number, on);
    [C 0x0d] SetIrqAutoAck = interrupts::set_default_acknowledging(irq, on);
    [] begin_counters = interrupts::begin_counters();
    [] default_interrupts = interrupts::default_interrupts();

    // The console's own table has nothing at these.
    [
        A 0x57, A 0x58, A 0x59, A 0x5a, A 0x73, A 0x74, A 0x75, A 0x76, A 0x77, A 0x79, A 0x7a, A 0x7b,
        A 0x7d, A 0x7f, A 0x80, A 0x82, A 0x83, A 0x84, A 0x85, A 0x86, A 0x87, A 0x88, A 0x89, A 0x8a,
        A 0x8b, A 0x8c, A 0x8d, A 0x8e, A 0x8f, A 0xb0, A 0xb1, A 0xb3, C 0x0e, C 0x0f, C 0x10, C 0x11,
        C 0x14
    ] nothing = "return_0";
    [] unknown_a = unknown_a();
    [] unknown_b = unknown_b();
    [] unknown_c = unknown_c();
    [] return_to_host = return_to_host();
};

fn unknown_a(m: &mut Machine) {
    unknown(m, Table::A);
}

fn unknown_b(m: &mut Machine) {
    unknown(m, Table::B);
}

fn unknown_c(m: &mut Machine) {
    unknown(m, Table::C);
}

fn unknown(m: &mut Machine, table: Table) {
    let cause = Cause::UnknownCall {
        table,
        number: m.cpu.reg(Reg::T1),
        caller: m.cpu.reg(Reg::RA).wrapping_sub(8),
    };
    halt(m, cause);
}

fn system_error(m: &mut Machine, kind: u32, code: u32) {
    let kind = char::from(kind as u8);
    halt(m, Cause::SystemError { kind, code });
}

fn return_to_host(m: &mut Machine) {
    m.halt = Some(Halt::Returned);
}
