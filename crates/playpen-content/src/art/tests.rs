//! Tests of the built-in kits, and of what a mistake in a kit is answered with.

use std::sync::LazyLock;

use playpen_sim::Level;
use playpen_sim::level::{Animations, CharacterId, Clip, Face, Scenery, Skeleton};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::paint::{Paints, Swaps};
use super::scenery::sky;
use super::scenery::style::Style;
use super::*;
use crate::compile::plan::Plan;

static BUILT_IN: LazyLock<Art> = LazyLock::new(|| {
    let kits = crate::compile::pack::built_in_files().filter(|(name, _)| name.ends_with(".kit"));
    let kits = kits.map(|(name, text)| Origin::decode(name, text, usize::MAX).unwrap());
    Art::load(&kits.collect::<Vec<_>>(), &[]).unwrap()
});

/// One of everything that a kit can say.
const SAMPLE: &str = "colour red ff0000
colour blue 0000ff
texture dots 16,16 cells=2
  fill red blue
  disc 4,4 2,3 blue grid=2,2 stagger edge=red
  line 0,0 8,4 16,0 blue width=2 smooth
  star 8,8 4 blue points=6 scatter=3 seed=1 spin=90
picture face 16,16
  rect 0,0 16,16 red round=2
  eye 4,8 2,3 blue mirror
  pixels 0,0 a=blue scale=2
  |a.a
texture other like=dots red>blue
prop top centred
  box 0,0,0 900,400,600 dots round=50 taper=0.8 front=face
  ball 0,600,0 200,150,200 face to=120 boxy=20
  drum 0,0,0 100,900 red/blue top=face around=2
  lathe 0,0,0 other 300,0 100,200 0,300 sides=5
  rod 30,20 red 0,0,0 0,500,200 round mirror
  ring 0,100,0 400,40 blue arc=180
  slab 0,0,0 40 red 0,0 200,0 100,300 puff=20
  card 0,900,0 300,200 face both glow
  solid 0,0,0 900,900,600
  lamp 0,500,0 2000 red
prop pair
  use top 600,0,0 red>blue*80 turn=30 scale=0.5 repeat=2 step=0,500,0
style room
  floor dots
  wall face to=900
  wall red
  light sun=red from=90,45
sky dusk
  band -10 red
  band 30 blue
  use top 0,0,12000
build stick
  joint hips 0,300,0
  joint arm 100,500,0 on=hips pair upper holds
  pose stand arm=0,0,10
clip stick.run
  key 1 stand up=-10 step
  key 8 arm.l=40,5 ahead=90
clip stick.run-2 like=run mirror frames=5 up=20
character sam 1 stick scale=2
  body -100,0,-100 100,600,100
  part arm
    ball 100,500,0 90 face
";

fn kit(text: &str) -> Result<Art> {
    Art::load(
        &[],
        &[Origin::decode("test.kit", text.as_bytes(), usize::MAX)?],
    )
}

fn finished(builder: SceneryBuilder<'_>) -> Result<Scenery> {
    let mut level = Level::default();
    builder.finish(None, &Plan::default(), &[], &mut level)?;
    Ok(level.scenery)
}

fn prop(art: &Art, name: &str) -> Result<(Prop, Scenery)> {
    let mut builder = SceneryBuilder::new(art);
    let name = art.library.name(Kind::Prop, name).unwrap();
    let prop = builder.read_prop(name, glam::Vec3::ONE, &Swaps::default())?;
    builder.model(prop.id);
    Ok((prop, finished(builder)?))
}

/// Compiles every definition, used or not, and gives the scenery of the props and characters.
fn everything(art: &Art) -> Result<Vec<Scenery>> {
    let (library, mut all) = (&art.library, Vec::new());
    for name in library.names(Kind::Paint) {
        let mut paints = Paints::default();
        let paint = paints.get(library, name, &Swaps::default())?;
        paint
            .sheet
            .map(|id| paints.sheet(library, id))
            .transpose()?;
    }
    for name in library.names(Kind::Style) {
        Style::read(library, &mut Paints::default(), name)?;
    }
    for name in library.names(Kind::Sky) {
        sky::read(library, &mut Paints::default(), name)?;
    }
    for name in art.props() {
        all.push(prop(art, name)?.1);
    }
    for (name, _) in art.cast() {
        let mut builder = SceneryBuilder::new(art);
        builder.character(CharacterId(0), name, &mut Animations::default())?;
        all.push(finished(builder)?);
    }
    Ok(all)
}

/// The 15-bit colour at a corner of a face, fetched as the GPU fetches it.
fn texel(scenery: &Scenery, face: &Face, corner: usize) -> u16 {
    let word = |x: u16, y: u16| {
        let mut blocks = scenery.video.iter();
        let found = blocks.find_map(|it| {
            let column = x.checked_sub(it.x).filter(|column| *column < it.width)?;
            let index = usize::from(y.checked_sub(it.y)?) * usize::from(it.width);
            it.words.get(index + usize::from(column))
        });
        *found.unwrap()
    };
    let texture = face.texture.unwrap();
    let [u, v] = texture.uvs[corner].map(u16::from);
    let bits = if texture.page >> 7 & 1 == 1 { 8 } else { 4 };
    let packed = word(
        (texture.page & 15) * 64 + u / (16 / bits),
        (texture.page >> 4 & 1) * 256 + v,
    );
    let index = packed >> (u % (16 / bits) * bits) & ((1 << bits) - 1);
    word((texture.palette & 63) * 16 + index, texture.palette >> 6) & 0x7fff
}

#[test]
fn every_built_in_definition_compiles() {
    let all = everything(&BUILT_IN).unwrap_or_else(|it| panic!("{it}; {}", it.remedy()));
    assert!(all.len() > 200);
}

#[test]
fn every_character_blinks_has_every_clip_and_two_hands_and_is_light() {
    for (name, _) in BUILT_IN.cast() {
        let mut builder = SceneryBuilder::new(&BUILT_IN);
        let built = builder.character(CharacterId(0), name, &mut Animations::default());
        let (character, scenery) = (built.unwrap(), finished(builder).unwrap());
        for (act, clip) in Clip::NAMED {
            let moves = character
                .animation(*clip, 1)
                .is_some_and(|it| it.count >= 2);
            assert!(moves, "{name} has no {act}");
        }
        for hand in [Skeleton::HOLDING_HAND, Skeleton::OTHER_HAND] {
            assert!(
                character.skeleton.channels[usize::from(hand)].is_some(),
                "{name}"
            );
        }
        let faces: usize = scenery.models.iter().map(|mesh| mesh.faces.len()).sum();
        assert!(faces <= 500, "{name} has {faces} faces");
        let [open, half, shut] = &scenery.blinks[0].frames[..] else {
            panic!("{name} does not blink in three steps");
        };
        assert!(open != half && half != shut, "{name}");
    }
}

#[test]
fn a_picture_is_the_right_way_up_and_round_from_the_front_in_either_depth() {
    // A gradient has too many colours for 4 bits.
    for (fill, eight_bit) in [("fill red", 0), ("fill red blue", 1)] {
        let art = kit(&format!(
            "colour red ff0000\ncolour green 00ff00\ncolour blue 0000ff
             picture p 32,32\n{fill}\nrect 24,0 8,8 green\nprop sign\ncard 0,0,0 200 p"
        ));
        let (_, scenery) = prop(&art.unwrap(), "sign").unwrap();
        let (mesh, face) = (&scenery.models[0], &scenery.models[0].faces[0]);
        assert_eq!(face.texture.unwrap().page >> 7, eight_bit);
        for corner in 0..4 {
            // Whoever faces its front has -x on his right, and the world's y is down.
            let is_top_right = mesh.vertices[usize::from(face.corners[corner])] == [-100, -100, 0];
            assert_eq!(texel(&scenery, face, corner) == 31 << 5, is_top_right);
        }
    }
}

#[test]
fn faces_are_seen_from_outside_even_when_mirrored() {
    for shape in [
        "box 0,-90,0 180 c round=30",
        "ball 0,0,0 90 c",
        "drum 0,-90,0 90,180 c",
        "rod 50 c 0,0,-90 0,0,90",
    ] {
        let art = kit(&format!("colour c ffffff\nprop p\n{shape} mirror")).unwrap();
        let mesh = prop(&art, "p").unwrap().1.models.remove(0);
        assert!(mesh.faces.len() >= 12, "{shape}");
        for face in &mesh.faces {
            let at = |corner: usize| mesh.vertices[usize::from(face.corners[corner])];
            let [a, b, c] = [0, 1, 2].map(|it| glam::Vec3::from(at(it).map(f32::from)));
            // Corners that run clockwise on the screen cross away from the eye.
            assert!((b - a).cross(c - a).dot(a + b + c) < 0.0, "{shape}");
        }
    }
}

#[test]
fn a_prop_collides_by_its_solids_or_its_outline_or_as_decor_by_nothing() {
    let art = kit("colour c ffffff
        prop plain\nbox 0,100,0 200,300,400 c
        prop thing centred\nuse plain
        prop rug decor\nuse plain
        prop table\nuse plain\nsolid 50,0,0 20 mirror")
    .unwrap();
    let boxes = |name| prop(&art, name).unwrap().0.boxes;
    let between = |a: [i32; 3], b: [i32; 3]| {
        Bounds::between(Vec3::new(a[0], a[1], a[2]), Vec3::new(b[0], b[1], b[2]))
    };
    assert_eq!(boxes("plain"), [between([-100, 0, -200], [100, -400, 200])]);
    assert_eq!(
        boxes("thing"),
        [between([-100, 150, -200], [100, -150, 200])]
    );
    assert_eq!(boxes("rug"), []);
    assert_eq!(
        boxes("table"),
        [
            between([40, 0, -10], [60, -20, 10]),
            between([-40, 0, -10], [-60, -20, 10])
        ]
    );
}

#[test]
fn case_spacing_and_windows_line_ends_change_nothing() {
    let untidy = SAMPLE
        .to_uppercase()
        .replace(',', " , ")
        .replace('=', " = ");
    let untidy = format!(
        "\u{feff}{}",
        untidy
            .replace("\n  ", "\n")
            .replace('\n', " # a note\r\n\r\n\t")
    );
    assert_eq!(
        everything(&kit(&untidy).unwrap()).unwrap(),
        everything(&kit(SAMPLE).unwrap()).unwrap()
    );
}

#[test]
fn a_mistake_is_answered_with_its_line_and_a_remedy() {
    let mistakes = [
        ("prop pair", "porp pair", "`prop`"),
        ("  ring 0", "  rign 0", "`ring`"),
        ("boxy=20", "boxey=20", "`boxy`"),
        ("both glow", "both glwo", "`glow`"),
        ("floor dots", "floor dost", "`dots`"),
        ("red>blue*80", "rde>blue", "`red`"),
        ("arm.l=40", "arn.l=40", "`arm.l`"),
        ("stick.run-2", "stick.rnu-2", "`run-2`"),
        ("0000ff", "#0000ff", "without `#`"),
        ("900,400,600", "900,400", "write 3"),
        ("dots 16,16", "dots 16,17", "multiples of 8"),
        ("30,20 red", "30,20,10 red", "one for each point"),
        ("key 8", "key 1", "from 2 to"),
        ("|a.a", "|a.b", "`a=red`"),
        ("colour blue", "colour red", "rename"),
        ("use top 600", "use pair 600", "none uses itself"),
        ("like=dots", "like=other", "none uses itself"),
        ("like=run", "like=run-2", "one that has keys"),
        ("repeat=2", "repeat=64 around=64", "fewer"),
        (
            "disc 4,4 2,3 blue grid=2,2",
            "disc 4,4 99 blue scatter=999",
            "fewer",
        ),
    ];
    for (right, wrong, remedy) in mistakes {
        let text = SAMPLE.replacen(right, wrong, 1);
        let line = 1 + SAMPLE[..SAMPLE.find(right).unwrap()].matches('\n').count();
        let error = kit(&text).and_then(|art| everything(&art)).unwrap_err();
        assert_eq!(error.place(), Some(("test.kit", line)), "{wrong}: {error}");
        assert!(
            error.remedy().contains(remedy),
            "{wrong}: {}",
            error.remedy()
        );
    }
}

#[test]
fn running_out_of_video_memory_is_an_error() {
    let mut text = "colour a ff0000\ncolour b 0000ff\n".to_owned();
    let (pictures, cards) = (0..16)
        .map(|n| {
            (
                format!("picture p{n} 128,128\nfill a b\n"),
                format!("card {n},0,0 9 p{n}\n"),
            )
        })
        .collect::<(String, String)>();
    text += &format!("{pictures}prop all\n{cards}");
    let error = prop(&kit(&text).unwrap(), "all").unwrap_err();
    assert_eq!(error.cause(), "video memory has no room left for `p15`");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::with_cases(300) })]

    #[test]
    fn extreme_numbers_give_scenery_or_an_error_with_a_place(
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..7_usize), 1..4),
    ) {
        let mut pieces: Vec<&str> = SAMPLE.split_inclusive([' ', ',', '=', '\n']).collect();
        let numbers: Vec<usize> = (0..pieces.len())
            .filter(|it| pieces[*it].starts_with(|c: char| c.is_ascii_digit()))
            .collect();
        let changed: Vec<(usize, String)> = changes.into_iter().map(|(place, value)| {
            let place = *place.get(&numbers);
            let value = ["0", "1", "-1", "0.01", "64", "32767", "-32767"][value];
            (place, value.to_owned() + &pieces[place][pieces[place].len() - 1..])
        }).collect();
        for (place, text) in &changed {
            pieces[*place] = text;
        }
        if let Err(error) = kit(&pieces.concat()).and_then(|art| everything(&art)) {
            prop_assert!(error.place().is_some(), "{error}");
        }
    }
}
