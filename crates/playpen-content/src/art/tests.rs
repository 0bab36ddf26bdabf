//! Tests of the built-in kits, and of what a mistake in a kit is answered with.

use playpen_sim::Level;
use playpen_sim::level::{Animations, CharacterId};

use super::paint::Swaps;
use super::*;
use crate::plan::Plan;

fn built_in() -> Art {
    let files: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/game.rs"));
    let kits = files.iter().filter(|(name, _)| name.ends_with(".kit"));
    let kits: Vec<_> = kits
        .map(|(name, text)| Origin::whole(name, text).unwrap())
        .collect();
    Art::load(&kits, &[]).unwrap()
}

fn finished(studio: Studio<'_>) -> Result<Level> {
    let mut level = Level::default();
    studio.finish(None, &Plan::default(), &[], &mut level)?;
    Ok(level)
}

#[test]
fn every_character_blinks_and_is_light_enough_for_the_console() {
    let art = built_in();
    for (name, _) in art.cast() {
        let mut studio = Studio::new(&art);
        studio
            .character(CharacterId(0), name, &mut Animations::default())
            .unwrap();
        let scenery = finished(studio).unwrap().scenery;
        let faces: usize = scenery.models.iter().map(|mesh| mesh.faces.len()).sum();
        assert!(faces <= 520, "{name} has {faces} faces");
        assert_eq!(scenery.blinks.len(), 1, "{name}");
    }
}

#[test]
fn every_prop_compiles() {
    let art = built_in();
    for name in art.library.names(Kind::Prop) {
        let mut studio = Studio::new(&art);
        let prop = studio
            .read_prop(name, glam::Vec3::ONE, &Swaps::default())
            .unwrap();
        studio.model(prop.id);
        finished(studio).unwrap();
    }
}
