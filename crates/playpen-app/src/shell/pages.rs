//! What each page says and offers.

use playpen_render::icon;
use playpen_sim::Outcome;

use super::menu::{Dial, Item, Menu, Page};
use super::{Mode, Shell};
use crate::input::{Action, Control, Device};
use crate::ui::{self, Card, Counters, Row, Setting, Style};

/// The figures of one line of a card are this far apart.
const GAP: &str = "      ";

const CREDITS: [&str; 5] = [
    "Playpen's pictures, tunes, sounds and lettering are its own, and free to use under the MIT or Apache 2.0 licence.",
    "Its engine follows the rules of a 1998 PlayStation game, as public research has described them.",
    "It holds nothing of that game, and has no connection with its makers.",
    "Made in Rust, with wgpu, winit, miniaudio, evdev and gilrs.",
    "Thank you for playing! ♥",
];

/// A card, and what each of its rows does.
pub(super) struct Contents {
    pub card: Card,
    pub items: Vec<Item>,
}

impl Contents {
    fn new(heading: &str) -> Self {
        let card = Card {
            style: Style::Page,
            heading: heading.to_owned(),
            text: Vec::new(),
            rows: Vec::new(),
        };
        Self {
            card,
            items: Vec::new(),
        }
    }

    fn say(&mut self, text: impl IntoIterator<Item = impl Into<String>>) {
        self.card.text.extend(text.into_iter().map(Into::into));
    }

    fn figures(&mut self, figures: impl IntoIterator<Item = String>) {
        let line = Vec::from_iter(figures).join(GAP);
        self.say(Some(line).filter(|line| !line.is_empty()));
    }

    fn offer(&mut self, label: &str, item: Item) {
        self.offer_with(label, item, Setting::None);
    }

    fn offer_with(&mut self, label: &str, item: Item, setting: Setting) {
        self.card.rows.push(Row {
            label: label.to_owned(),
            setting,
        });
        self.items.push(item);
    }
}

pub(super) fn contents(shell: &Shell, menu: &Menu) -> Contents {
    match menu.page {
        Page::Title => title(shell),
        Page::StartAgain => {
            let mut page = Contents::new("Start again?");
            page.say(["A new game takes the place of the saved one. Your best times are kept."]);
            page.offer("No, go back", Item::Close);
            page.offer("Yes, start again", Item::NewGame);
            page
        }
        Page::Goal => goal(shell),
        Page::Pause => pause(shell),
        Page::Results => results(shell),
        Page::Ending => ending(shell),
        Page::Options => options(shell),
        Page::Controls(device) => controls(shell, device, menu.listening),
        Page::Credits => {
            let mut page = Contents::new("Credits");
            page.say(CREDITS);
            page.offer("Back", Item::Close);
            page
        }
    }
}

fn title(shell: &Shell) -> Contents {
    let mut page = Contents::new(shell.library.title());
    page.card.style = Style::Cover;
    if shell.kept.save.game.is_some() {
        page.offer("Continue", Item::Continue);
        page.offer("New game", Item::Open(Page::StartAgain));
    } else {
        page.offer("Play", Item::NewGame);
    }
    page.offer("Options", Item::Open(Page::Options));
    page.offer("Credits", Item::Open(Page::Credits));
    page.offer("Quit", Item::Quit);
    page
}

fn best_time(shell: &Shell) -> Option<String> {
    let best = shell.kept.save.best_times.get(&shell.run().level().name)?;
    Some(format!("Best {}", ui::stopwatch(*best)))
}

fn goal(shell: &Shell) -> Contents {
    let run = shell.run();
    let counters = Counters(run);
    let mut page = Contents::new(&run.level().title);
    page.say(ui::goal(run));
    let figures = [
        counters.tally(),
        counters.clock(),
        counters.tries(),
        counters.keepsakes(),
        best_time(shell),
    ];
    page.figures(figures.into_iter().flatten());
    page.offer("Let's go!", Item::Close);
    page
}

fn pause(shell: &Shell) -> Contents {
    let run = shell.run();
    let mut page = Contents::new(&run.level().title);
    page.say(ui::goal(run));
    page.offer("Carry on", Item::Close);
    if !ui::is_at_home(run) {
        page.offer("Start the level again", Item::Restart);
        offer_home(shell, &mut page, "Go home");
    }
    page.offer("Options", Item::Open(Page::Options));
    offer_way_out(shell, &mut page);
    page
}

/// Going home without playing there is not something that a recording could repeat.
fn offer_home(shell: &Shell, page: &mut Contents, label: &str) {
    if shell.run().is_campaign() && !shell.recording {
        page.offer(label, Item::GoHome);
    }
}

fn offer_way_out(shell: &Shell, page: &mut Contents) {
    match shell.mode {
        Mode::Saved => page.offer("Save and leave", Item::ToTitle),
        _ => page.offer("Quit", Item::Quit),
    }
}

fn results(shell: &Shell) -> Contents {
    let run = shell.run();
    let session = &shell.playing.session;
    let outcome = run.game().exit().map_or(Outcome::Left, |exit| exit.outcome);
    let mut page = Contents::new(match outcome {
        Outcome::Won => "Well done!",
        Outcome::Lost => "Never mind!",
        Outcome::Left => "Bye for now!",
    });
    page.say(match &shell.playing.presentation.last_words {
        None if outcome == Outcome::Lost => ui::goal(run),
        words => words.as_ref(),
    });
    if outcome == Outcome::Won {
        let time = format!("{} {}", icon::CLOCK, ui::stopwatch(run.game().time()));
        let remark = if shell.new_best {
            Some("Your best time!".to_owned())
        } else if session.assisted {
            Some("with time turned back".to_owned())
        } else {
            best_time(shell)
        };
        page.figures([Some(time), remark].into_iter().flatten());
        let counters = Counters(run);
        let gained = run.game().progress().pieces != session.progress_at_start().pieces;
        let shown = usize::from(gained && run.is_campaign());
        let pieces = counters.campaign().into_iter().take(shown);
        page.figures(pieces.chain(counters.keepsakes()));
    }
    let goes_on = !run.is_over();
    if goes_on && (outcome == Outcome::Won || shell.playing.is_replaying()) {
        page.offer("Carry on", Item::NextLevel);
        return page;
    }
    match outcome {
        Outcome::Won => page.offer("Play again", Item::Restart),
        _ => page.offer("Try again", Item::Restart),
    }
    if goes_on {
        page.offer("Go home", Item::NextLevel);
    } else {
        offer_way_out(shell, &mut page);
    }
    page
}

fn ending(shell: &Shell) -> Contents {
    let mut page = Contents::new("The End");
    let words = shell.playing.presentation.last_words.as_deref();
    page.say([words.unwrap_or("You did it, all of it! Time for a nap.")]);
    page.figures(Counters(shell.run()).campaign());
    page.offer("Credits", Item::Open(Page::Credits));
    offer_home(shell, &mut page, "Keep playing");
    offer_way_out(shell, &mut page);
    page
}

fn options(shell: &Shell) -> Contents {
    let mut page = Contents::new("Options");
    let dials = [
        ("Music", Dial::Music),
        ("Sounds", Dial::Sounds),
        ("Picture", Dial::Picture),
        ("Full screen", Dial::Fullscreen),
        ("Stick dead zone", Dial::DeadZone),
        ("Stick range", Dial::StickRange),
    ];
    for (label, dial) in dials {
        page.offer_with(label, Item::Turn(dial), dial.shown(&shell.kept.settings));
    }
    let controls = |device| Item::Open(Page::Controls(device));
    page.offer("Keyboard controls", controls(Device::Keyboard));
    page.offer("Gamepad controls", controls(Device::Gamepad));
    page.offer("Back", Item::Close);
    page
}

fn controls(shell: &Shell, device: Device, listening: Option<Action>) -> Contents {
    let (heading, ask) = match device {
        Device::Keyboard => ("Keyboard", "Press a key…"),
        Device::Gamepad => ("Gamepad", "Press a button…"),
    };
    let mut page = Contents::new(heading);
    for action in Action::ALL {
        let bound = shell.kept.settings.bindings.of(*action, device);
        let label = |control: Control| control.label(shell.controls.style);
        let caps = if listening == Some(*action) {
            vec![ask.to_owned()]
        } else {
            bound.map(label).collect()
        };
        page.offer_with(action.label(), Item::Bind(*action), Setting::Caps(caps));
    }
    page.offer("Put them all back", Item::ResetBindings(device));
    page.offer("Back", Item::Close);
    page
}
