//! gdb's `monitor` commands.

use crate::Oracle;

const HELP: &str = "\
monitor time          the vertical blanks and cycles since power-on
monitor backtrace     the functions under way, with or without an ELF file
monitor symbol NAME   the address of one of the symbols that the oracle was given
monitor waiting       what the program is waiting for, if it is going nowhere";

pub(super) fn answer(oracle: &Oracle, command: &str) -> String {
    let command = command.trim();
    let answer = match command.split_once(' ').unwrap_or((command, "")) {
        ("time", "") => Ok(format!(
            "blank {}, cycle {}",
            oracle.blanks(),
            oracle.cycles()
        )),
        ("backtrace", "") => Ok(oracle.backtrace().to_string()),
        ("symbol", name) => oracle
            .symbol(name.trim())
            .map(|address| format!("{address:#010x}")),
        ("waiting", "") => Ok(oracle
            .stall()
            .map_or("nothing".into(), |stall| stall.to_string())),
        _ => Ok(HELP.to_owned()),
    };
    answer.unwrap_or_else(|error| error.to_string())
}
