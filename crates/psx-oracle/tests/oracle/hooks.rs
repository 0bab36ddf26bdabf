//! Hooks, watchpoints, calls, logs and backtraces.

use psx_oracle::{Access, Action, Agent, Backtrace, Call, Error, Oracle, Reg, Stop, Table, Watch};

use crate::rig::{BUFFER, CPUS, Rig, boot_on, idle, image, run};

/// Counts in `s0` for ever, through a function and a call of another.
fn nested() -> psx_oracle::Image {
    image(
        "top: li a0, 1; call_outer: jal outer; li a1, 2; b top; addiu s0, s0, 1",
        "outer: addiu sp, sp, -24; sw ra, 16(sp); beqz a0, 1f; li a0, 3
         call_inner: jal inner; nop
         1: lw ra, 16(sp); nop; jr ra; addiu sp, sp, 24
         inner: li t0, BUFFER; addiu v0, s0, 100; jr ra
         store: sh v0, 2(t0)",
    )
}

fn caught(psx: &mut Oracle) -> Access {
    match psx.run_blanks(1).unwrap() {
        Stop::Watch(access) => *access,
        other => panic!("expected a watchpoint, not {other:?}"),
    }
}

fn places(backtrace: &Backtrace) -> Vec<&str> {
    backtrace
        .frames
        .iter()
        .map(|frame| frame.name.as_deref().unwrap())
        .collect()
}

#[test]
fn a_breakpoint_stops_once_each_time_even_in_code_that_has_run() {
    for (cpu, label) in CPUS
        .into_iter()
        .flat_map(|cpu| ["inner", "store"].map(|label| (cpu, label)))
    {
        let mut psx = boot_on(cpu, &nested());
        psx.wait(10_000);
        let id = psx.break_at(psx.at(label) & 0x1fff_ffff).unwrap();
        let counts = [(); 3].map(|()| {
            assert_eq!(psx.run_blanks(1).unwrap(), Stop::Breakpoint(id));
            assert_eq!(psx.pc(), psx.at(label));
            psx.reg(Reg::S0)
        });
        assert_eq!(counts.map(|count| count - counts[0]), [0, 1, 2]);
        psx.remove(id);
        assert_eq!(psx.run_blanks(1).unwrap(), Stop::Done);
    }
}

#[test]
fn looking_changes_no_result() {
    let [mut plain, mut observed] = [(); 2].map(|()| Oracle::boot(&nested()));
    observed.log_calls(observed.at("inner")).unwrap();
    observed.break_at(observed.at("top")).unwrap();
    observed.watch(BUFFER, 4, Watch::Accesses).unwrap();
    observed.track_calls(true);
    plain.run_blanks(1).unwrap();
    while observed.run_to_blank(1).unwrap() != Stop::Done {}
    assert_eq!(plain.state_hash(), observed.state_hash());
}

#[test]
fn a_conditional_hook_follows_its_overlay() {
    let mut psx = run("", "shared: jr ra; li v0, 1");
    let shared = psx.at("shared");
    let is_second = move |psx: &Oracle| psx.read::<u16>(shared + 4).unwrap() == 2;
    psx.hook_if(shared, is_second, |_| Action::Return(99))
        .unwrap();
    assert_eq!(psx.call(shared, &[]).unwrap(), 1);
    psx.patch(shared + 4, "li v0, 2").unwrap();
    assert_eq!(psx.call(shared, &[]).unwrap(), 99);
}

#[test]
fn a_hook_sees_an_argument_loaded_in_the_delay_slot_and_may_call_the_program() {
    let rest = "echo: nop; jr ra; move v0, a0; double: jr ra; sll v0, a0, 1; value: .word 21";
    let mut psx = Oracle::boot(&image("la t0, value; jal echo; lw a0, 0(t0)", rest));
    let double_it = |psx: &mut Oracle| {
        let doubled = psx
            .call(psx.at("double"), &[psx.argument(0).unwrap()])
            .unwrap();
        psx.set_reg(Reg::A0, doubled);
        Action::Continue
    };
    psx.hook(psx.at("echo"), double_it).unwrap();
    psx.finish();
    assert_eq!(psx.reg(Reg::V0), 42);
}

#[test]
fn hooks_that_lead_to_themselves_do_not_hang() {
    let mut psx = run("la ra, done", "");
    let done = psx.at("done");
    let id = psx.hook(done, |_| Action::Return(0)).unwrap();
    assert_eq!(psx.run_blanks(1).unwrap(), Stop::Done);
    psx.remove(id);
    let input = psx.at("input");
    psx.hook(input, move |psx| {
        Action::Return(psx.call(input, &[]).map_or(0, |depth| depth + 1))
    })
    .unwrap();
    assert_eq!(psx.call(input, &[]).unwrap(), 15);
}

#[test]
fn an_address_that_is_never_reached_is_an_error_that_says_where_the_program_is() {
    let mut psx = idle();
    let error = psx.run_to(psx.at("input"), 3).unwrap_err().to_string();
    assert_eq!(
        error,
        "0x8001001c (input) was not reached within 3 blanks; the program is at 0x80010014 (done)"
    );
}

#[test]
fn a_call_has_stack_arguments_and_puts_the_cpu_and_gte_back_even_if_it_fails() {
    let mut psx = run(
        "li s0, 7",
        "sixth: li s0, 0; mtc2 s7, $6; lw v0, 20(sp); jr ra; nop; fails: li s0, 0; break",
    );
    assert_eq!(psx.call(psx.at("sixth"), &[1, 2, 3, 4, 5, 6]).unwrap(), 6);
    assert!(matches!(
        psx.call(psx.at("fails"), &[]),
        Err(Error::Fault(_))
    ));
    let endless = Call::new(psx.at("done"), &[]).within_blanks(2);
    assert!(matches!(
        psx.call_with(&endless),
        Err(Error::Timeout { .. })
    ));
    assert_eq!(
        [psx.pc(), psx.reg(Reg::S0), psx.gte_registers()[6]],
        [psx.at("done"), 7, 0]
    );
}

#[test]
fn a_watchpoint_names_the_writer_and_its_callers() {
    for cpu in CPUS {
        let mut psx = boot_on(cpu, &nested());
        psx.watch(BUFFER, 2, Watch::Writes).unwrap();
        psx.wait(1000);
        let id = psx.watch(BUFFER + 3, 1, Watch::Writes).unwrap();
        let (access, count) = (caught(&mut psx), psx.reg(Reg::S0));
        assert_eq!(
            (access.watch, access.agent, access.pc),
            (id, Agent::Cpu, psx.at("store"))
        );
        assert_eq!((access.address, access.size), (BUFFER + 2, 2));
        assert_eq!((access.old, access.new), (count + 99, Some(count + 100)));
        assert_eq!(
            places(&access.backtrace),
            ["store", "call_inner", "call_outer"]
        );
    }
}

#[test]
fn tracked_calls_have_the_arguments_that_they_were_entered_with() {
    let mut psx = Oracle::boot(&nested());
    psx.track_calls(true);
    psx.wait(1000);
    psx.watch(BUFFER + 3, 1, Watch::Changes).unwrap();
    let access = caught(&mut psx);
    assert_eq!(access.new, Some(256));
    let calls: Vec<_> = access
        .backtrace
        .frames
        .iter()
        .map(|frame| (frame.function, frame.arguments))
        .collect();
    assert_eq!(
        calls,
        [
            (Some(psx.at("inner")), Some([3, 2, 0, 0])),
            (Some(psx.at("outer")), Some([1, 2, 0, 0])),
            (None, None)
        ]
    );
}

#[test]
fn the_kernel_and_dma_are_caught_writing() {
    let main = "li a0, BUFFER; li a1, 9; li a2, 1; caller: jal A; li t1, 0x2b
                sw a0, 0xe0(s7); li t0, 1; sw t0, 0xe4(s7); li t0, 0x11000002; starter: sw t0, 0xe8(s7)";
    let mut psx = Oracle::boot(&image(main, ""));
    psx.watch(BUFFER, 4, Watch::Writes).unwrap();
    let (by_kernel, by_dma) = (caught(&mut psx), caught(&mut psx));
    assert_eq!((by_kernel.agent, by_kernel.new), (Agent::Kernel, Some(9)));
    assert_eq!(
        places(&by_kernel.backtrace),
        ["kernel:memset+0x4", "caller"]
    );
    assert_eq!(
        (by_dma.agent, by_dma.pc, by_dma.new),
        (Agent::Dma, psx.at("starter"), Some(0xff_ffff))
    );
}

#[test]
fn a_backtrace_is_right_at_every_instruction_of_a_function() {
    let mut psx = Oracle::boot(&nested());
    psx.run_to(psx.at("outer"), 1).unwrap();
    let call = psx.at("call_outer");
    while psx.pc() != call + 8 {
        let backtrace = psx.backtrace();
        let depth = if psx.pc() >= psx.at("inner") { 2 } else { 1 };
        assert_eq!(
            (backtrace.frames.len(), backtrace.frames[depth].pc),
            (depth + 1, call),
            "{backtrace}"
        );
        psx.step().unwrap();
    }
}

#[test]
fn a_backtrace_goes_through_an_interrupt_to_what_it_interrupted() {
    for tracked in [false, true] {
        let mut psx = run(
            "li t0, 1; sw t0, I_MASK(s7); li a0, 2; syscall",
            "handler: jr ra; li v0, 0; entry: .word 0, 0, handler",
        );
        psx.kernel(Table::C, 2, &[0, psx.at("entry")]);
        psx.track_calls(tracked);
        psx.run_to(psx.at("handler"), 2).unwrap();
        let backtrace = psx.backtrace();
        let places = places(&backtrace);
        assert!(
            matches!(places[..], ["handler", kernel, "done", ..] if kernel.starts_with("kernel:exception")),
            "{backtrace}"
        );
    }
}

#[test]
fn recursive_and_kernel_calls_are_logged_with_their_own_results() {
    let sum = "sum: beqz a0, 1f; li v0, 0; addiu sp, sp, -8; sw ra, 0(sp); sw a0, 4(sp); jal sum; addiu a0, a0, -1
               lw a0, 4(sp); lw ra, 0(sp); addu v0, v0, a0; addiu sp, sp, 8; 1: jr ra; nop";
    let mut psx = Oracle::boot(&image(
        "jal sum; li a0, 3; li a0, -4; jal A; li t1, 0x0e",
        sum,
    ));
    psx.log_calls(psx.at("sum")).unwrap();
    psx.log_kernel_calls().unwrap();
    psx.finish();
    let log = psx.take_calls();
    let log: Vec<_> = log
        .iter()
        .map(|call| (&*call.name, call.arguments[0] as i32, call.result.unwrap()))
        .collect();
    assert_eq!(
        log,
        [
            ("sum", 3, 6),
            ("sum", 2, 3),
            ("sum", 1, 1),
            ("sum", 0, 0),
            ("A0:0E abs", -4, 4)
        ]
    );
}

#[test]
fn a_bad_address_is_refused_and_nothing_is_written() {
    let mut psx = idle();
    let error = psx.write(0x801f_fffe, u32::MAX).unwrap_err();
    assert_eq!(error.to_string(), "there is no memory at 0x80200000");
    assert_eq!(psx.read::<u16>(0x801f_fffe).unwrap(), 0);
    assert!(psx.read::<u32>(0x1f80_1814).is_err() && psx.write(0xbfc0_0000, 0_u8).is_err());
    assert!(
        psx.break_at(0x8001_0002).is_err() && psx.watch(BUFFER, u32::MAX, Watch::Reads).is_err()
    );
}

#[test]
fn a_call_left_by_setting_the_pc_is_no_longer_on_the_tracked_stack() {
    let mut psx = Oracle::boot(&nested());
    psx.track_calls(true);
    psx.run_to(psx.at("inner"), 1).unwrap();
    psx.set_pc(psx.reg(psx_oracle::Reg::RA));
    let functions: Vec<_> = psx
        .backtrace()
        .frames
        .iter()
        .map(|frame| frame.function)
        .collect();
    assert_eq!(functions, [Some(psx.at("outer")), None]);
}
