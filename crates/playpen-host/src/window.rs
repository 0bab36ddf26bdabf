//! The window, and the loop that feeds a program its input and draws it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use playpen_app::input::{Input, Key};
use playpen_render::{GraphicsError, Size, WindowTarget};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, Window, WindowId};

use crate::gamepads::Gamepads;

/// The time between pictures of a window that is in the background.
const BACKGROUND: Duration = Duration::from_millis(66);
/// A touchpad's pixels in one line of scrolling.
const PIXELS_A_LINE: f64 = 40.0;

/// Something that runs in a window.
pub trait Program {
    /// Takes in one thing that has happened.
    fn input(&mut self, input: Input);
    /// Lets time pass, and says what the window should now be like.
    fn advance(&mut self, elapsed: Duration) -> Status;
    /// Draws the present moment.
    ///
    /// # Errors
    /// If the adapter fails, which closes the window.
    fn draw(&mut self, target: &mut WindowTarget, size: Size) -> Result<(), GraphicsError>;
    /// Stores what must not be lost. It is called once if the window has opened, however that ends, and
    /// the process may then end with no return from [`Display::run`].
    fn close(&mut self);
}

/// What a [`Program`] wants of its window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// It should fill the screen.
    pub fullscreen: bool,
    /// Play is going on, so the pointer is hidden, and the pace is kept up even in the background.
    pub playing: bool,
    /// It should close.
    pub quit: bool,
}

/// Why there is no window.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum WindowError {
    /// There is nowhere to open one.
    #[error("there is no display to open a window on")]
    #[diagnostic(help("to play, run playpen on a desktop"))]
    NoDisplay,
    /// A display is named, and cannot be used.
    #[error("cannot open the display {variable}={value}: {cause}")]
    #[diagnostic(help("name one that is running, or unset {variable}"))]
    BadDisplay {
        /// The variable that names it.
        variable: &'static str,
        /// Its name.
        value: String,
        /// What went wrong.
        cause: String,
    },
    /// The window system refused.
    #[error("the window failed: {0}")]
    #[diagnostic(help("check that other programs can open windows"))]
    Failed(String),
    /// Nothing could be drawn.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Graphics(#[from] GraphicsError),
}

/// A connection to the window system.
pub struct Display(EventLoop<()>);

impl Display {
    /// Connects. It can be called once, from the main thread.
    ///
    /// # Errors
    /// If there is no display, or it cannot be used.
    pub fn connect() -> Result<Self, WindowError> {
        // With a display but without one of its libraries, winit panics, and names the library.
        let cause =
            match std::panic::catch_unwind(|| EventLoop::new().map_err(without_source_place)) {
                Ok(Ok(event_loop)) => return Ok(Self(event_loop)),
                Ok(Err(cause)) => cause,
                Err(_) => "one of its libraries is missing".to_owned(),
            };
        if cfg!(any(windows, target_os = "macos")) {
            return Err(WindowError::Failed(cause));
        }
        // winit tries only the first of these that is set.
        for variable in ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"] {
            if let Ok(value) = std::env::var(variable)
                && !value.is_empty()
            {
                return Err(WindowError::BadDisplay {
                    variable,
                    value,
                    cause,
                });
            }
        }
        Err(WindowError::NoDisplay)
    }

    /// Runs `program` in a window until that is closed.
    ///
    /// # Errors
    /// If the window cannot be opened, or it or the adapter fails.
    pub fn run(self, title: &str, program: &mut dyn Program) -> Result<(), WindowError> {
        let mut driver = Driver {
            program,
            title,
            gamepads: Gamepads::new(),
            opened: None,
            status: Status::default(),
            focused: None,
            then: Instant::now(),
            scrolled: 0.0,
            outcome: Ok(()),
        };
        self.0.run_app(&mut driver).map_err(failed)?;
        std::mem::replace(&mut driver.outcome, Ok(()))
    }
}

fn failed(cause: impl ToString) -> WindowError {
    WindowError::Failed(without_source_place(cause))
}

/// winit starts some errors with the file and line of its own that made them.
fn without_source_place(error: impl ToString) -> String {
    let text = error.to_string();
    let placed = text
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "));
    placed.map_or(&*text, |(_, cause)| cause).to_owned()
}

struct Opened {
    window: Arc<Window>,
    target: WindowTarget,
    /// The last that the window said. Asking again panics if it has just been destroyed.
    size: PhysicalSize<u32>,
    /// The time between pictures, should the display not set the pace itself.
    period: Duration,
}

struct Driver<'a> {
    program: &'a mut dyn Program,
    title: &'a str,
    gamepads: Gamepads,
    opened: Option<Opened>,
    /// What the program last asked for.
    status: Status,
    /// None until the window has first had the keyboard.
    focused: Option<bool>,
    /// When the program was last advanced.
    then: Instant,
    /// Lines of scrolling not yet passed on.
    scrolled: f64,
    outcome: Result<(), WindowError>,
}

impl Driver<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        let monitor = event_loop
            .primary_monitor()
            .or_else(|| event_loop.available_monitors().next());
        let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let width = room.map_or(1280.0, |room| (room.width * 0.9).clamp(640.0, 1280.0));
        let attributes = Window::default_attributes()
            .with_title(self.title)
            .with_inner_size(LogicalSize::new(width, width * 9.0 / 16.0))
            .with_min_inner_size(LogicalSize::new(320, 240));
        let window = Arc::new(event_loop.create_window(attributes).map_err(failed)?);
        self.opened = Some(Opened {
            target: WindowTarget::new(event_loop.owned_display_handle(), Arc::clone(&window))?,
            size: window.inner_size(),
            period: period_of(&window),
            window,
        });
        self.then = Instant::now();
        Ok(())
    }

    /// Brings the program up to the present, and the window into line with it.
    fn catch_up(&mut self, window: &Window) {
        for input in self.gamepads.poll() {
            // A pad reports to every program, and is meant for the one in front.
            if self.focused != Some(false) || !matches!(input, Input::Press(_) | Input::Stick(_)) {
                self.program.input(input);
            }
        }
        let now = Instant::now();
        let status = self.program.advance(now - self.then);
        if status.fullscreen != self.status.fullscreen {
            window.set_fullscreen(status.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if status.playing != self.status.playing {
            window.set_cursor_visible(!status.playing);
        }
        window.request_redraw();
        self.then = now;
        self.status = status;
    }

    /// Passes on the input that an event stands for, if it stands for one.
    fn feed(&mut self, event: WindowEvent) {
        let input = match event {
            // The keys that are down when a window gains the focus were pressed for another.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if !event.repeat => {
                let Some(key) = key_of(event.physical_key) else {
                    return;
                };
                match event.state {
                    ElementState::Pressed => Input::Press(key.into()),
                    ElementState::Released => Input::Release(key.into()),
                }
            }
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
                if self.scrolled.abs() < 1.0 {
                    return;
                }
                Input::Scroll(std::mem::take(&mut self.scrolled) > 0.0)
            }
            _ => return,
        };
        self.program.input(input);
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: WindowError) {
        self.outcome = Err(error);
        event_loop.exit();
    }

    /// The program is closed before the window, whose driver may hang or crash on the way out.
    fn close(&mut self) {
        if let Some(opened) = self.opened.take() {
            self.program.close();
            drop(opened);
        }
    }
}

/// For when the loop fails or panics.
impl Drop for Driver<'_> {
    fn drop(&mut self) {
        self.close();
    }
}

/// Both sides name a key by the W3C's list of key codes.
fn key_of(key: PhysicalKey) -> Option<Key> {
    match key {
        PhysicalKey::Code(code) => format!("{code:?}").parse().ok(),
        PhysicalKey::Unidentified(_) => None,
    }
}

/// A little under the time between the pictures of the window's monitor.
fn period_of(window: &Window) -> Duration {
    let monitor = window.current_monitor();
    let millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs(900) / millihertz.unwrap_or(0).max(60_000)
}

impl ApplicationHandler for Driver<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.opened.is_none()
            && let Err(error) = self.open(event_loop)
        {
            self.fail(event_loop, error);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(opened) = &mut self.opened else {
            return;
        };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let (width, height) = opened.size.into();
                let size = Size::new(width, height);
                if width > 0
                    && height > 0
                    && let Err(error) = self.program.draw(&mut opened.target, size)
                {
                    self.fail(event_loop, error.into());
                }
            }
            WindowEvent::Moved(_) => opened.period = period_of(&opened.window),
            WindowEvent::Resized(size) => {
                opened.size = size;
                opened.period = period_of(&opened.window);
            }
            _ => self.feed(event),
        }
    }

    /// Quitting on macOS ends the process from within the loop, with only this for notice.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close();
    }

    /// The program moves on here and not when it is drawn, so that it keeps its pace in a hidden window.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(opened) = &self.opened else { return };
        let idle = self.focused == Some(false) && !self.status.playing;
        let period = if idle { BACKGROUND } else { opened.period };
        if self.then.elapsed() >= period {
            self.catch_up(&Arc::clone(&opened.window));
        }
        if self.status.quit {
            event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.then + period));
    }
}
