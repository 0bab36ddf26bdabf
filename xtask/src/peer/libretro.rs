//! The least of a libretro front end: one pad in, the last picture out.
//!
//! A core keeps its state in globals and its callbacks take no context, so a process can run one
//! program, once.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use libloading::Library;
use miette::{IntoDiagnostic, Result, bail, miette};
use psx_oracle::Picture;
use psx_pad::Buttons;

const GET_CAN_DUPE: c_uint = 3;
const GET_SYSTEM_DIRECTORY: c_uint = 9;
const SET_PIXEL_FORMAT: c_uint = 10;
const GET_VARIABLE: c_uint = 15;
const SET_VARIABLES: c_uint = 16;
const GET_SAVE_DIRECTORY: c_uint = 31;
const FORMAT_XRGB1555: c_uint = 0;
const FORMAT_XRGB8888: c_uint = 1;
const DEVICE_JOYPAD: c_uint = 1;
const MEMORY_SAVE_RAM: c_uint = 0;

/// The console's buttons, in the order of libretro's.
const JOYPAD: [Buttons; 16] = [
    Buttons::CROSS,
    Buttons::SQUARE,
    Buttons::SELECT,
    Buttons::START,
    Buttons::UP,
    Buttons::DOWN,
    Buttons::LEFT,
    Buttons::RIGHT,
    Buttons::CIRCLE,
    Buttons::TRIANGLE,
    Buttons::L1,
    Buttons::R1,
    Buttons::L2,
    Buttons::R2,
    Buttons::L3,
    Buttons::R3,
];

#[repr(C)]
struct Variable {
    key: *const c_char,
    value: *const c_char,
}

#[repr(C)]
struct GameInfo {
    path: *const c_char,
    data: *const c_void,
    size: usize,
    meta: *const c_char,
}

/// What the callbacks share with [`Core`].
struct Frontend {
    folder: Option<CString>,
    /// Entries are never changed or removed, since the core keeps pointers to them.
    options: BTreeMap<CString, CString>,
    /// The keys of the options that the core says it has.
    known: Vec<CString>,
    format: c_uint,
    buttons: Buttons,
    wants_picture: bool,
    /// The last picture, in the core's format.
    size: Option<[u32; 2]>,
    pixels: Vec<u8>,
}

fn frontend() -> MutexGuard<'static, Frontend> {
    static FRONTEND: Mutex<Frontend> = Mutex::new(Frontend {
        folder: None,
        options: BTreeMap::new(),
        known: Vec::new(),
        format: FORMAT_XRGB1555,
        buttons: Buttons::NONE,
        wants_picture: false,
        size: None,
        pixels: Vec::new(),
    });
    FRONTEND.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Frontend {
    fn picture(&self) -> Option<Picture> {
        let [width, height] = self.size?;
        let red = if self.format == FORMAT_XRGB1555 {
            10
        } else {
            11
        };
        let widen = |&bytes: &[u8; 2]| {
            let levels =
                [red, red - 5, 0].map(|shift| (u16::from_ne_bytes(bytes) >> shift) as u8 & 31);
            levels.map(|level| level << 3 | level >> 2)
        };
        let pixels = if self.format == FORMAT_XRGB8888 {
            let (pixels, _) = self.pixels.as_chunks();
            pixels.iter().map(|&[b, g, r, _]| [r, g, b]).collect()
        } else {
            let (pixels, _) = self.pixels.as_chunks();
            pixels.iter().map(widen).collect()
        };
        Some(Picture::new(width as u16, height as u16, pixels))
    }

    /// Takes an option declared as `Title; default|other|…`.
    fn declare(&mut self, key: &CStr, description: &CStr) {
        let description = description.to_string_lossy();
        let choices = description
            .split_once("; ")
            .map_or("", |(_, choices)| choices);
        let default = CString::new(choices.split('|').next().unwrap_or("")).unwrap_or_default();
        self.options.entry(key.into()).or_insert(default);
        self.known.push(key.into());
    }
}

unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    let mut frontend = frontend();
    // SAFETY: libretro.h gives the type behind `data` for each of these commands.
    unsafe {
        match (command, &frontend.folder) {
            (GET_CAN_DUPE, _) => *data.cast() = true,
            (GET_SYSTEM_DIRECTORY | GET_SAVE_DIRECTORY, Some(folder)) => {
                *data.cast() = folder.as_ptr()
            }
            (SET_PIXEL_FORMAT, _) => frontend.format = *data.cast(),
            (GET_VARIABLE, _) => {
                let variable = &mut *data.cast::<Variable>();
                let value = frontend.options.get(CStr::from_ptr(variable.key));
                variable.value = value.map_or(std::ptr::null(), |value| value.as_ptr());
                return value.is_some();
            }
            (SET_VARIABLES, _) => {
                let mut next = data.cast::<Variable>();
                while !(*next).key.is_null() {
                    frontend.declare(CStr::from_ptr((*next).key), CStr::from_ptr((*next).value));
                    next = next.add(1);
                }
            }
            _ => return false,
        }
    }
    true
}

unsafe extern "C" fn video(data: *const u8, width: c_uint, height: c_uint, pitch: usize) {
    let mut frontend = frontend();
    if !frontend.wants_picture || data.is_null() {
        return;
    }
    let is_wide = frontend.format == FORMAT_XRGB8888;
    let row_bytes = width as usize * if is_wide { 4 } else { 2 };
    frontend.size = Some([width, height]);
    frontend.pixels.clear();
    for y in 0..height as usize {
        // SAFETY: the core passes `height` rows of `width` pixels, `pitch` bytes apart.
        let row = unsafe { std::slice::from_raw_parts(data.add(y * pitch), row_bytes) };
        frontend.pixels.extend_from_slice(row);
    }
}

extern "C" fn input(port: c_uint, device: c_uint, _index: c_uint, id: c_uint) -> i16 {
    let is_ours = port == 0 && device == DEVICE_JOYPAD;
    let is_held = |&button: &Buttons| frontend().buttons.contains(button);
    i16::from(is_ours && JOYPAD.get(id as usize).is_some_and(is_held))
}

extern "C" fn poll() {}

extern "C" fn sample(_left: i16, _right: i16) {}

extern "C" fn samples(_samples: *const i16, count: usize) -> usize {
    count
}

/// A core with a program loaded. It is never unloaded.
pub struct Core {
    library: &'static Library,
    run: unsafe extern "C" fn(),
}

/// # Safety
///
/// `F` must be the function's type.
unsafe fn function<F: Copy>(library: &Library, name: &str) -> Result<F> {
    // SAFETY: the caller vouches for the type.
    let symbol = unsafe { library.get::<F>(name.as_bytes()) };
    let help = "name a libretro core, such as pcsx_rearmed_libretro.so";
    symbol
        .map(|symbol| *symbol)
        .map_err(|_| miette!(help = help, "the core has no {name}"))
}

fn c_path(path: &Path) -> Result<CString> {
    CString::new(path.as_os_str().as_encoded_bytes()).into_diagnostic()
}

impl Core {
    /// Loads `image` into `core`, which keeps whatever files it makes in `folder`.
    pub fn load(
        core: &Path,
        image: &Path,
        folder: &Path,
        options: &[(String, String)],
    ) -> Result<Self> {
        frontend().folder = Some(c_path(folder)?);
        for (key, value) in options {
            let [key, value] =
                [key, value].map(|text| CString::new(text.as_str()).into_diagnostic());
            frontend().options.insert(key?, value?);
        }
        let path = c_path(image)?;
        let game = GameInfo {
            path: path.as_ptr(),
            data: std::ptr::null(),
            size: 0,
            meta: std::ptr::null(),
        };
        // SAFETY: the user vouches for the library; the types and the order are libretro.h's.
        unsafe {
            let library = Library::new(std::path::absolute(core).into_diagnostic()?);
            let library = &*Box::leak(Box::new(
                library.map_err(|error| crate::files::unreadable(core, error))?,
            ));
            for (setter, callback) in [
                ("retro_set_environment", environment as *const c_void),
                ("retro_set_video_refresh", video as *const c_void),
                ("retro_set_audio_sample", sample as *const c_void),
                ("retro_set_audio_sample_batch", samples as *const c_void),
                ("retro_set_input_poll", poll as *const c_void),
                ("retro_set_input_state", input as *const c_void),
            ] {
                function::<unsafe extern "C" fn(*const c_void)>(library, setter)?(callback);
            }
            function::<unsafe extern "C" fn()>(library, "retro_init")?();
            let load: unsafe extern "C" fn(&GameInfo) -> bool =
                function(library, "retro_load_game")?;
            if !load(&game) {
                let help = "cores tell images by their endings: try .exe or .cue";
                bail!(help = help, "the core refused {}", image.display());
            }
            let plug = "retro_set_controller_port_device";
            function::<unsafe extern "C" fn(c_uint, c_uint)>(library, plug)?(0, DEVICE_JOYPAD);
            let run = function(library, "retro_run")?;
            Ok(Self { library, run })
        }
    }

    pub fn has_option(&self, key: &str) -> bool {
        frontend()
            .known
            .iter()
            .any(|known| known.as_bytes() == key.as_bytes())
    }

    /// Runs to the next vertical blank. Keeping a picture takes time, so it must be asked for.
    pub fn run_blank(&mut self, buttons: Buttons, wants_picture: bool) {
        frontend().buttons = buttons;
        frontend().wants_picture = wants_picture;
        // SAFETY: a program is loaded.
        unsafe { (self.run)() }
    }

    /// The last picture that was asked for and given.
    pub fn picture(&self) -> Option<Picture> {
        frontend().picture()
    }

    /// The first memory card, if the core leaves it to the front end.
    pub fn card(&mut self) -> Result<&mut [u8]> {
        // SAFETY: the types are libretro.h's, and the memory lasts as long as the core.
        unsafe {
            let data: unsafe extern "C" fn(c_uint) -> *mut u8 =
                function(self.library, "retro_get_memory_data")?;
            let size: unsafe extern "C" fn(c_uint) -> usize =
                function(self.library, "retro_get_memory_size")?;
            match data(MEMORY_SAVE_RAM) {
                data if data.is_null() => {
                    bail!(help = "leave out --card", "the core shares no memory card")
                }
                data => Ok(std::slice::from_raw_parts_mut(data, size(MEMORY_SAVE_RAM))),
            }
        }
    }
}
