//! Someone at the keyboard of a three-level game.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub use playpen_app::input::*;
pub use playpen_app::sound::Effect;
pub use playpen_app::*;
use playpen_content::{Library, Pack};
use playpen_sim::Game;

pub const FILES: [(&str, &str); 4] = [
    ("pack.toml", include_str!("pack/pack.toml")),
    ("levels/hub.toml", include_str!("pack/levels/hub.toml")),
    ("levels/race.toml", include_str!("pack/levels/race.toml")),
    ("levels/last.toml", include_str!("pack/levels/last.toml")),
];

pub static PACK: LazyLock<Arc<dyn Library>> =
    LazyLock::new(|| Arc::new(Pack::from_files(FILES).unwrap()));

/// The game with some text of its sources replaced.
pub fn edited(from: &str, to: &str) -> playpen_content::Result<Arc<dyn Library>> {
    let files = FILES.map(|(path, text)| (path, text.replace(from, to)));
    Ok(Arc::new(Pack::from_files(
        files.iter().map(|(path, text)| (*path, text.as_str())),
    )?))
}

/// A shell, and all that it has asked for.
pub struct Player {
    pub shell: Shell,
    /// Stands for the files, which a test may change as another window would.
    pub kept: Kept,
    pub heard: Vec<Effect>,
    pub reports: Vec<String>,
    pub recording: String,
    pub has_quit: bool,
}

impl Player {
    pub fn new(start: Start, kept: Kept, recording: bool) -> Self {
        let shell = Shell::new(Arc::clone(&PACK), start, kept.clone(), recording).unwrap();
        Self {
            shell,
            kept,
            heard: Vec::new(),
            reports: Vec::new(),
            recording: String::new(),
            has_quit: false,
        }
    }

    pub fn at_title(kept: Kept) -> Self {
        Self::new(Start::Title, kept, false)
    }

    /// In a level, with its goal card put away.
    pub fn in_level(name: &str) -> Self {
        let mut player = Self::new(Start::Level(name.into()), Kept::default(), false);
        if player.shell.page().is_some() {
            player.choose("Let's go!");
        }
        player
    }

    pub fn serve(&mut self) {
        for request in self.shell.take_requests() {
            match request {
                Request::Play(effect, _) => self.heard.push(effect),
                Request::KeepSettings(change) => change.apply(&mut self.kept.settings),
                Request::KeepSave(change) => change.apply(&mut self.kept.save),
                Request::ReadSave => self.shell.adopt(self.kept.save.clone()),
                Request::KeepQuickSave(bytes) => self.kept.quick_save = Some(bytes),
                Request::KeepRecording { scenario, .. } => self.recording = scenario.to_string(),
                Request::Report(error) => self.reports.push(error.cause().to_owned()),
                Request::Quit => self.has_quit = true,
                other => panic!("{other:?}"),
            }
        }
    }

    pub fn input(&mut self, input: Input) {
        self.shell.input(input);
        self.serve();
    }

    /// Lets this many thirtieths of a second pass.
    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.shell.advance(Duration::from_nanos(33_333_334)));
        self.serve();
    }

    pub fn tap(&mut self, control: impl Into<Control>) {
        self.hold(control, 0);
    }

    pub fn hold(&mut self, control: impl Into<Control>, frames: usize) {
        let control = control.into();
        self.input(Input::Press(control));
        self.wait(frames);
        self.input(Input::Release(control));
    }

    /// Chooses a row of a page that has just opened and has only plain rows.
    pub fn choose(&mut self, label: &str) {
        self.wait(12);
        let words = self.words();
        let firsts = [
            "Play",
            "Continue",
            "Let's go!",
            "Carry on",
            "Play again",
            "Try again",
            "No, go back",
            "Credits",
        ];
        let position = |wanted: &[&str]| {
            words
                .iter()
                .position(|word| wanted.contains(&word.as_str()))
        };
        let rows = position(&[label])
            .zip(position(&firsts))
            .map(|(row, first)| row - first);
        self.down_and_enter(rows.unwrap_or_else(|| panic!("no `{label}` in {words:?}")));
    }

    pub fn down_and_enter(&mut self, rows: usize) {
        (0..rows).for_each(|_| self.tap(Key::ArrowDown));
        self.tap(Key::Enter);
    }

    pub fn words(&self) -> Vec<String> {
        self.shell
            .view()
            .canvas
            .words()
            .iter()
            .map(|word| word.trim().to_owned())
            .collect()
    }

    /// Asserts that the screen says `text`, with keys' caps as words of their own.
    #[track_caller]
    pub fn sees(&self, text: &str) {
        let all = self.words().join(" ");
        let all = all.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(all.contains(text), "`{text}` is not in `{all}`");
    }

    pub fn game(&self) -> Game {
        self.shell.run().game().clone()
    }

    pub fn level(&self) -> &str {
        &self.shell.run().level().name
    }

    /// From the start of the hub, through its entrance, to the race's goal card.
    pub fn go_to_the_race(&mut self) {
        self.hold(Key::ArrowUp, 20);
        self.wait(45);
        self.tap(Key::KeyE);
        self.wait(75);
        assert_eq!(
            (self.level(), self.shell.page()),
            ("race", Some(Page::Goal))
        );
    }

    /// From the start of a level, over its line, to its card.
    pub fn run_to_the_line(&mut self) {
        self.hold(Key::ArrowUp, 60);
        self.wait(45);
    }
}
