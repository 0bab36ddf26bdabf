//! Writes a tiny game, its profile, a scenario and a port in C into a folder, to try `compare` on.
//!
//! ```text
//! cargo run -p lockstep --example ball -- DIR
//! ```

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("give a folder to write to")?);
    let program = psx_oracle::asm::assemble(0x8001_0000, include_str!("ball.s"))?;
    let symbols = program.symbols();
    let symbols = symbols
        .iter()
        .map(|(name, address)| format!("{name} = {address:#x};\n"));
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("ball.exe"), program.to_exe().to_bytes())?;
    fs::write(folder.join("ball.sym"), symbols.collect::<String>())?;
    fs::write(folder.join("ball.toml"), include_str!("ball.toml"))?;
    fs::write(folder.join("roll.toml"), include_str!("roll.toml"))?;
    fs::write(folder.join("port.c"), include_str!("port.c"))?;
    Ok(())
}
