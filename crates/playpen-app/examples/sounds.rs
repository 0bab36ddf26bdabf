//! Writes every tune and effect as a WAV file: `cargo run -p playpen-app --example sounds -- DIR`.

use std::path::PathBuf;

use playpen_app::sound::{Effect, Tune};

fn main() -> std::io::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("sounds".into()));
    std::fs::create_dir_all(&folder)?;
    let tunes = Tune::all().map(|tune| (format!("tune-{}", tune.name()), tune.render()));
    let effects = Effect::ALL
        .iter()
        .map(|effect| (format!("{effect:?}"), effect.render()));
    for (name, pcm) in tunes.chain(effects) {
        let wav = psx_media::wav::stereo(pcm.frames(), pcm.rate());
        std::fs::write(folder.join(name).with_extension("wav"), wav)?;
    }
    Ok(())
}
