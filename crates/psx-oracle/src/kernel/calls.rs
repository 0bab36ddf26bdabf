//! Every function of the kernel, and the numbers that it is called by.
//!
//! To add a call, add a line to [`FUNCTIONS`]: its numbers, its name, and either a function in
//! Rust with its arguments, or in quotes a label of `rom.s`.

use std::fmt;

use super::{Flow, Halt, halt, spend, system_error};
use super::{
    boot, card, cd, events, files, font, graphics, heap, interrupts, numbers, pads, printf,
    strings, threads,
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
    Rust(fn(&mut Machine) -> Flow),
    /// A label in the kernel's source.
    Mips(&'static str),
}

pub(super) struct Function {
    pub name: &'static str,
    /// None, for a function that only the kernel's own code calls.
    pub numbers: &'static [(Table, u32)],
    pub body: Body,
}

impl From<u32> for Flow {
    fn from(result: u32) -> Self {
        Self::Return(result)
    }
}

impl From<bool> for Flow {
    fn from(result: bool) -> Self {
        Self::Return(result.into())
    }
}

impl From<()> for Flow {
    fn from((): ()) -> Self {
        Self::Return(0)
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
                $($path)::+(m, $($argument),*).into()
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
    [A 0x05, B 0x37] ioctl = files::ioctl(handle, command, argument);
    [A 0x07, B 0x39] isatty = files::is_terminal(handle);
    [A 0x08, B 0x3a] getc = "getc";
    [A 0x09, B 0x3b] putc = "putc";
    [B 0x40] cd = files::change_directory(name);
    [B 0x41] format = files::format(name);
    [B 0x42] firstfile = files::first_file(name, entry);
    [B 0x43] nextfile = files::next_file(entry);
    [B 0x44] rename = files::rename(old, new);
    [B 0x45] erase = files::erase(name);
    [B 0x46] undelete = files::undelete(name);
    [B 0x59] testdevice = files::test_device(name);
    [B 0x54] _get_errno = files::last_error();
    [B 0x55] _get_error = files::error_of(handle);
    [] end_open = files::end_open(result, block);
    [] end_close = files::end_close(result, block);
    [] end_transfer = files::end_transfer(result, block);
    [] end_in_out = files::end_in_out(result, block);
    [] end_ioctl = files::end_ioctl(result, block);
    [] end_call_by_name = files::end_call_by_name(result, block);

    [B 0x47] AddDrv = files::devices::add(description);
    [B 0x48] DelDrv = files::devices::remove(name);
    [B 0x49] PrintInstalledDevices = files::devices::print();
    [A 0x96, A 0x97, A 0x98, A 0x99] add_built_in_device = "return_1";
    [C 0x12, C 0x13, C 0x1b] reset_terminal = files::reopen_terminal();
    [C 0x19] _ioabort = boot::abort(first, second);
    [A 0xb2] _ioabort_raw = boot::abort_silently(code);
    [] dev_refuse = files::refuse(block);
    [A 0x5b] dev_tty_init = "return_0";
    [A 0x5c] dev_tty_open = "return_0";
    [A 0x5d] dev_tty_in_out = files::terminal::in_out(block, direction);
    [A 0x5e] dev_tty_ioctl = "return_0";
    [A 0x5f] dev_cd_open = files::disc::open(block, path);
    [A 0x60] dev_cd_read = files::disc::read(block, to, size);
    [A 0x61] dev_cd_close = "return_0";
    [A 0x62] dev_cd_firstfile = files::disc::first_file(block, path, entry);
    [A 0x63] dev_cd_nextfile = files::search::next(block, entry);
    [A 0x64] dev_cd_chdir = files::disc::change_directory(block, path);
    [A 0x65] dev_card_open = files::cards::open(block, path, mode);
    [A 0x66] dev_card_read = files::cards::read(block, to, size);
    [A 0x67] dev_card_write = files::cards::write(block, from, size);
    [A 0x68] dev_card_close = "return_0";
    [A 0x69] dev_card_firstfile = files::cards::first_file(block, path, entry);
    [A 0x6a] dev_card_nextfile = files::search::next(block, entry);
    [A 0x6b] dev_card_erase = files::cards::erase(block, path);
    [A 0x6c] dev_card_undelete = files::cards::undelete(block, path);
    [A 0x6d] dev_card_format = files::cards::format(block);
    [A 0x6e] dev_card_rename = files::cards::rename(block, old, new_block, new);
    [A 0x6f] dev_card_clear_error = files::clear_error(block);
    [C 0x1a] set_card_find_mode = files::cards::set_find_mode(mode);
    [C 0x1d] get_card_find_mode = files::cards::find_mode();
    [C 0x15] _cdevinput = files::terminal::take_input(ring, byte);
    [C 0x16] _cdevscan = "return_0";
    [C 0x17] _circgetc = files::terminal::get_from_ring(ring);
    [C 0x18] _circputc = files::terminal::put_in_ring(byte, ring);

    [A 0x3b, B 0x3c] getchar = "return_0";
    [A 0x3d, B 0x3e] gets = files::terminal::gets(to);
    [A 0x3c, B 0x3d] putchar = printf::putchar(byte);
    [A 0x3e, B 0x3f] puts = printf::puts(string);
    [A 0x3f] printf = printf::printf(format);

    [A 0x0a] todigit = numbers::todigit(byte);
    [A 0x0c] strtoul = numbers::strtoul(text, end_pointer, base);
    [A 0x0d] strtol = numbers::strtol(text, end_pointer, base);
    [A 0x0e, A 0x0f] abs = numbers::abs(value);
    [A 0x10, A 0x11] atoi = numbers::atoi(text);
    [A 0x12] atob = numbers::atob(text, result);
    [A 0x0b] atof = "use_floating_point";
    [A 0x32] strtod = "use_floating_point";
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
    [] copy_forwards = strings::copy_forwards(to, from, size, result);
    [] fill = strings::fill(to, byte, size, result);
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
    [A 0x41] LoadTest = "LoadTest";
    [A 0x42] Load = "Load";
    [A 0x43] Exec = "Exec";
    [A 0x51] LoadExec = "LoadExec";
    [A 0xa0] _boot = "_boot";
    [A 0x44] FlushCache = "return_0";
    [A 0x45] init_a0_b0_c0_vectors = boot::install_call_vectors();
    [C 0x07] InstallExceptionHandlers = boot::install_exception_vector();
    [C 0x09] SysInitKernelVariables = "return_0";
    [C 0x1c] AdjustA0Table = boot::copy_b_table_to_a();
    [A 0x52] GetSysSp = "GetSysSp";
    [A 0x9c] SetConf = boot::configure(event_count, thread_count, stack);
    [A 0x9d] GetConf = "GetConf";
    [A 0x9f] SetMem = boot::set_memory_size(megabytes);
    [A 0xa1] SystemError = system_error(kind, code);
    [A 0xb4] GetSystemInfo = boot::system_info(index);
    [B 0x51] Krom2RawAdd = font::address_of(code);
    [B 0x53] Krom2Offset = font::index_of(code);
    [B 0x56] GetC0Table = "GetC0Table";
    [B 0x57] GetB0Table = "GetB0Table";
    [] restart = boot::restart();
    [] copy_header = boot::copy_header(to);
    [] no_executable = boot::no_executable(name);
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
    [A 0x78] CdAsyncSeekL = cd::requests::seek(time);
    [A 0x7c] CdAsyncGetStatus = cd::requests::get_status(to);
    [A 0x7e] CdAsyncReadSector = cd::requests::read(count, to, mode);
    [A 0x81] CdAsyncSetMode = cd::requests::set_mode(mode);
    [A 0x90] CdromIoIrqFunc1 = cd::requests::serve();
    [A 0x91] CdromDmaIrqFunc1 = cd::requests::is_dma_pending();
    [A 0x92] CdromIoIrqFunc2 = cd::requests::acknowledge_drive();
    [A 0x93] CdromDmaIrqFunc2 = cd::requests::acknowledge_dma();
    [A 0x94] CdromGetInt5errCode = cd::last_error(status, code);
    [A 0xa4] CdGetLbn = cd::first_sector(name);
    [A 0xa5] CdReadSector = cd::read_sectors(count, first, to);
    [A 0xa6] CdGetStatus = cd::status();

    [B 0x4a] InitCARD = pads::init_for_cards(with_pads);
    [B 0x4b] StartCARD = pads::start();
    [B 0x4c] StopCARD = pads::stop();
    [A 0x55, A 0x70] _bu_init = card::mount_both();
    [A 0xab] _card_info = card::info(port);
    [B 0x4d] _card_info_subfunc = card::raw_info(port);
    [A 0xac] _card_load = card::load(port);
    [A 0xad] _card_auto = card::set_formatting(on);
    [A 0xaf] card_write_test = card::write_test(port);
    [B 0x4e] _card_write = card::write_frame(port, frame, from);
    [B 0x4f] _card_read = card::read_frame(port, frame, to);
    [B 0x50] _new_card = card::allow_new_card();
    [B 0x58] _card_chan = card::last_port();
    [B 0x5c] _card_status = card::status(slot);
    [B 0x5d] _card_wait = "_card_wait";
    [A 0xa7] bufs_cb_0 = card::announce_done();
    [A 0xa8] bufs_cb_1 = card::announce_error();
    [A 0xa9] bufs_cb_2 = card::announce_no_card();
    [A 0xaa] bufs_cb_3 = card::announce_new_card();
    [A 0xae] bufs_cb_4 = card::announce_error();

    [] pass_card_time = card::pass_time(slot);

    [B 0x12] InitPAD = pads::init(first, first_size, second, second_size);
    [B 0x13] StartPAD = pads::start();
    [B 0x14] StopPAD = pads::stop();
    [B 0x15] PAD_init = pads::init_and_start(kind, buttons);
    [B 0x16] PAD_dr = pads::buttons();
    [B 0x5b] ChangeClearPAD = pads::set_acknowledging(on);
    [] enable_pads = pads::enable(on);
    [] set_pad_output = pads::set_output(first, first_size, second);
    [] poll_pads = pads::poll();

    [B 0x07] DeliverEvent = events::deliver(class, spec);
    [B 0x08] OpenEvent = events::open(class, spec, mode, callback);
    [B 0x09] CloseEvent = events::close(handle);
    [B 0x0a] WaitEvent = "WaitEvent";
    [B 0x0b] TestEvent = "TestEvent";
    [B 0x0c] EnableEvent = events::enable(handle);
    [B 0x0d] DisableEvent = events::disable(handle);
    [B 0x20] UnDeliverEvent = events::undeliver(class, spec);
    [C 0x04] get_free_EvCB_slot = events::first_free();
    [] next_callback = events::next_callback();

    [B 0x0e] OpenTh = threads::open(pc, stack, gp);
    [B 0x0f] CloseTh = threads::close(handle);
    [B 0x10] ChangeTh = "ChangeTh";
    [C 0x05] get_free_TCB_slot = threads::first_free();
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
    [] spend = spend();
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

fn return_to_host(m: &mut Machine) {
    m.halt = Some(Halt::Returned);
}
