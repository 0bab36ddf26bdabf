//! `playpen oracle disasm`.

use psx_oracle::Oracle;

use super::{Program, address};
use crate::output::{Answer, print, tell};

#[derive(clap::Args)]
pub struct Disasm {
    #[command(flatten)]
    program: Program,
    /// Where to start: an address or a symbol. By default, the entry point.
    #[arg(long, value_name = "ADDRESS")]
    at: Option<String>,
    /// How many instructions. It stops sooner at the end of memory.
    #[arg(long, default_value_t = 32, value_name = "N")]
    count: u32,
    /// Runs for this many vertical blanks first, for code that the program loads or unpacks.
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = super::blanks())]
    frames: u64,
}

impl Disasm {
    pub fn run(self) -> miette::Result<Answer> {
        let image = self.program.open()?;
        let mut psx = Oracle::boot(&image);
        // The code that crashed is what the user has come to see.
        let ran = psx.run_blanks(self.frames).inspect_err(|error| tell(error));
        let start = match &self.at {
            Some(text) => address(&psx, text)?,
            None => image.exe().entry,
        } & !3;
        psx.disassemble(start)?;
        let addresses = (start..=u32::MAX).step_by(4).take(self.count as usize);
        print(|out| {
            for line in addresses.map_while(|at| psx.disassemble(at).ok()) {
                if let Some((name, 0)) = psx.symbols().locate(line.address) {
                    writeln!(out, "{name}:")?;
                }
                writeln!(out, "{line}")?;
            }
            Ok(())
        })?;
        Ok(ran.is_ok().into())
    }
}
