//! `SYSTEM.CNF` and PS-X EXE files, and booting from them.

#![no_main]

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{seeds, shown, sparse};
use psx_disc::{DiscBuilder, Exe, SystemCnf};
use psx_oracle::{Image, Oracle};

fn seed() {
    let config = SystemCnf::default()
        .to_string()
        .replacen(";1", ";1 argument", 1);
    seeds::sow(
        "boot",
        [config.into_bytes(), sparse::pack(&seeds::exe().to_bytes())],
    );
}

fn image(bytes: &[u8]) -> Option<Image> {
    if bytes.starts_with(b"PS-X") {
        let exe = shown(Exe::parse(&sparse::unpack(bytes)))?;
        assert_eq!(
            Exe::parse(&exe.to_bytes()).unwrap().to_bytes(),
            exe.to_bytes()
        );
        return Some(Image::from_exe(exe));
    }
    let disc = DiscBuilder::new("FUZZ")
        .file("SYSTEM.CNF", bytes.to_vec())
        .file("PSX.EXE", seeds::exe().to_bytes());
    shown(Image::from_disc(disc.build().unwrap()))
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    if let Some(image) = image(bytes) {
        shown(Oracle::boot(&image).step());
    }
});
