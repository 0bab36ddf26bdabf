//! The window, and the loop that feeds the shell and does what it asks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use playpen_content::Error;
use playpen_render::{Screen, Size};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, Window, WindowId};

use super::PlayError;
use super::gamepads::Gamepads;
use super::scribe::Scribe;
use super::watcher::Watcher;
use crate::input::Input;
use crate::sound::Device;
use crate::{Request, Shell};

/// The time between pictures of a window that is in the background.
const BACKGROUND: Duration = Duration::from_millis(66);
/// A touchpad's pixels in one line of scrolling.
const PIXELS_A_LINE: f64 = 40.0;

struct Opened {
    window: Arc<Window>,
    screen: Screen,
    /// What the window was last asked for.
    fullscreen: bool,
    pointer_shown: bool,
}

pub(super) struct Desktop {
    shell: Shell,
    title: String,
    scribe: Scribe,
    watcher: Option<Watcher>,
    report: fn(Error),
    should_quit: fn() -> bool,
    gamepads: Gamepads,
    sound: Option<Device>,
    opened: Option<Opened>,
    /// None until the window has first had the keyboard.
    focused: Option<bool>,
    /// When the shell was last advanced.
    then: Instant,
    /// The time between pictures, should the display not set the pace itself.
    period: Duration,
    /// Lines of scrolling not yet passed on.
    scrolled: f64,
    failure: Option<PlayError>,
}

impl Desktop {
    pub fn new(
        shell: Shell,
        title: String,
        scribe: Scribe,
        watcher: Option<Watcher>,
        report: fn(Error),
        should_quit: fn() -> bool,
    ) -> Self {
        Self {
            shell,
            title,
            scribe,
            watcher,
            report,
            should_quit,
            gamepads: Gamepads::new(),
            sound: None,
            opened: None,
            focused: None,
            then: Instant::now(),
            period: BACKGROUND,
            scrolled: 0.0,
            failure: None,
        }
    }

    /// Stores what there is to store, however the window ended.
    pub fn finish(mut self) -> Result<(), PlayError> {
        if self.opened.is_some() {
            self.shell.close();
        }
        self.serve();
        let (failures, recorded) = self.scribe.finish();
        failures.into_iter().for_each(self.report);
        self.failure
            .map_or(Ok(()), Err)
            .and(recorded.map_err(PlayError::from))
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Opened, PlayError> {
        let monitor = event_loop
            .primary_monitor()
            .or_else(|| event_loop.available_monitors().next());
        let room = monitor.map(|it| it.size().to_logical::<f64>(it.scale_factor()));
        let width = room.map_or(1280.0, |room| (room.width * 0.9).clamp(640.0, 1280.0));
        let attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(LogicalSize::new(width, width * 9.0 / 16.0))
            .with_min_inner_size(LogicalSize::new(320, 240));
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.map_err(|error| PlayError::Window(error.to_string()))?);
        let screen = Screen::new(event_loop.owned_display_handle(), Arc::clone(&window))?;
        self.sound = Device::open();
        self.period = period_of(&window);
        self.then = Instant::now();
        Ok(Opened {
            window,
            screen,
            fullscreen: false,
            pointer_shown: true,
        })
    }

    /// Brings the shell up to the present.
    fn catch_up(&mut self) {
        // A pad reports to every program, and is meant for the one in front.
        let meant = |input: &Input| {
            self.focused != Some(false) || !matches!(input, Input::Press(_) | Input::Stick(_))
        };
        for input in self.gamepads.poll().into_iter().filter(meant) {
            self.shell.input(input);
        }
        if let Some(library) = self.watcher.as_mut().and_then(Watcher::poll) {
            self.shell.reload(library);
        }
        self.scribe
            .failures()
            .into_iter()
            .for_each(|error| self.shell.report(error));
        let now = Instant::now();
        self.shell
            .advance(now - std::mem::replace(&mut self.then, now));
    }

    /// Does what the shell asks; true if that is to quit.
    fn serve(&mut self) -> bool {
        let mut quit = false;
        for request in self.shell.take_requests() {
            match request {
                Request::Play(..) | Request::Sound(..) | Request::Speak(_) => {
                    self.sound
                        .iter_mut()
                        .for_each(|it| it.speaker.play(&request));
                }
                Request::Report(error) => (self.report)(error),
                Request::Quit => quit = true,
                file => self.scribe.keep(file),
            }
        }
        if let Some(device) = &mut self.sound {
            device.speaker.follow(&self.shell);
        }
        quit
    }

    fn draw(&mut self) -> Result<(), PlayError> {
        let Some(Opened {
            window,
            screen,
            fullscreen,
            pointer_shown,
        }) = &mut self.opened
        else {
            return Ok(());
        };
        if std::mem::replace(fullscreen, self.shell.settings().fullscreen) != *fullscreen {
            window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if std::mem::replace(pointer_shown, self.shell.page().is_some()) != *pointer_shown {
            window.set_cursor_visible(*pointer_shown);
        }
        let pixels = window.inner_size();
        if pixels.width == 0 || pixels.height == 0 {
            return Ok(());
        }
        let size = Size::new(pixels.width, pixels.height);
        self.shell.input(Input::Resized(size));
        let view = self.shell.view();
        screen.look = view.look;
        Ok(screen.show(&view.level, &view.scene, &view.canvas, size)?)
    }

    fn input_of(&mut self, event: &WindowEvent) -> Option<Input> {
        Some(match *event {
            // The keys that are down when a window gains the focus were pressed for another.
            WindowEvent::KeyboardInput {
                ref event,
                is_synthetic: false,
                ..
            } if !event.repeat => match (event.physical_key, event.state) {
                (PhysicalKey::Code(key), ElementState::Pressed) => Input::Press(key.into()),
                (PhysicalKey::Code(key), ElementState::Released) => Input::Release(key.into()),
                (PhysicalKey::Unidentified(_), _) => return None,
            },
            // X11 says that a new window is unfocused before it says otherwise.
            WindowEvent::Focused(focused) if focused || self.focused.is_some() => {
                self.focused = Some(focused);
                Input::Focus(focused)
            }
            WindowEvent::CursorMoved { position, .. } => {
                Input::Pointer(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::MouseInput {
                state: ElementState::Pressed,
                button: MouseButton::Left,
                ..
            } => Input::Click,
            WindowEvent::MouseWheel { delta, .. } => {
                self.scrolled += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_A_LINE,
                };
                (self.scrolled.abs() >= 1.0)
                    .then(|| Input::Scroll(std::mem::take(&mut self.scrolled) > 0.0))?
            }
            _ => return None,
        })
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: PlayError) {
        self.failure = Some(error);
        event_loop.exit();
    }
}

/// A little under the time between the pictures of the window's monitor.
fn period_of(window: &Window) -> Duration {
    let millihertz = window
        .current_monitor()
        .and_then(|it| it.refresh_rate_millihertz());
    Duration::from_secs(900) / millihertz.unwrap_or(0).max(60_000)
}

impl ApplicationHandler for Desktop {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.opened.is_none() {
            match self.open(event_loop) {
                Ok(opened) => self.opened = Some(opened),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => self
                .draw()
                .unwrap_or_else(|error| self.fail(event_loop, error)),
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => {
                self.period = self
                    .opened
                    .as_ref()
                    .map_or(self.period, |it| period_of(&it.window));
            }
            _ => self
                .input_of(&event)
                .into_iter()
                .for_each(|input| self.shell.input(input)),
        }
    }

    /// The game moves on here and not when it is drawn, so that it keeps its pace in a hidden window.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = self.opened.as_ref().map(|it| Arc::clone(&it.window)) else {
            return;
        };
        let period = if self.focused != Some(false) || self.shell.page().is_none() {
            self.period
        } else {
            BACKGROUND
        };
        if self.then.elapsed() >= period {
            self.catch_up();
            window.request_redraw();
        }
        if self.serve() || (self.should_quit)() {
            event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.then + period));
    }
}
