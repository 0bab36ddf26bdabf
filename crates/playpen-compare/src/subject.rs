//! Which original is played, by which profile, and in which scenarios.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lockstep::{Cache, Divergence, Original, Plan, Profile, Scenario};
use miette::miette;
use playpen_content::{Detail, Library, Run, Setting};
use playpen_sim::{Field, Level};

use crate::console::discs::{self, Discs};
use crate::{Edition, add_names};

/// What the user has said of the original's side.
#[derive(Clone, Debug)]
pub struct Options {
    /// The folder that the levels came from, if they did.
    pub pack: Option<PathBuf>,
    /// The retail disc that the levels came from, if they did.
    pub disc: Option<PathBuf>,
    /// An image in the place of the edition's.
    pub original: Option<PathBuf>,
    /// A profile in the place of the edition's.
    pub profile: Option<PathBuf>,
    /// Files whose keys are laid over the profile's.
    pub amendments: Vec<PathBuf>,
    /// Whether the game is other than ours.
    pub is_foreign: bool,
    /// Whether results show both screens. Scenery takes longer to compile than a comparison does to run.
    pub screens: bool,
    /// The folder under which boots are kept.
    pub cache: Option<PathBuf>,
    /// Whether to tell what scripts log and what the original prints.
    pub verbose: bool,
    /// Tells the user something that is no result.
    pub tell: fn(&str),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            pack: None,
            disc: None,
            original: None,
            profile: None,
            amendments: Vec::new(),
            is_foreign: false,
            screens: false,
            cache: None,
            verbose: false,
            tell: |_| {},
        }
    }
}

/// The game under comparison: where its original and its profile come from. Threads share it.
pub struct Subject {
    pub(crate) options: Options,
    /// The levels that Playpen's engine plays.
    pub library: Arc<dyn Library>,
    /// The original that goes with them.
    pub edition: Edition,
    /// The profile, with its amendments.
    pub profile: Profile,
    /// The user's image, once it is open.
    image: OnceLock<Arc<Original>>,
    discs: Discs,
}

/// One scenario, ready to be played.
pub struct Case {
    /// The scenario joined to the profile.
    pub plan: Plan,
    /// For our game, the scenario as it reads it, and the name of its first level.
    ours: Option<(playpen_content::Scenario, String)>,
}

impl Case {
    /// Whether Playpen's engine can play it.
    pub(crate) fn is_ours(&self) -> bool {
        self.ours.is_some()
    }
}

impl Subject {
    /// Reads the profile. The original is opened when it is first needed.
    pub fn new(library: Arc<dyn Library>, options: Options) -> miette::Result<Self> {
        let edition = match options.disc {
            Some(_) => Edition::Retail,
            None => Edition::Console,
        };
        let mut profile = match &options.profile {
            Some(path) => Profile::open(path)?,
            None => Profile::built_in(&edition.profile(&*library))?,
        };
        for path in &options.amendments {
            profile.amend(Profile::open(path)?);
        }
        Ok(Self {
            options,
            library,
            edition,
            profile,
            image: OnceLock::new(),
            discs: Discs::default(),
        })
    }

    /// The original that a case is played on.
    pub fn original(&self, case: &Case) -> miette::Result<Arc<Original>> {
        if let Some(original) = self.image.get() {
            return Ok(Arc::clone(original));
        }
        let options = &self.options;
        if let Some(path) = options.original.as_ref().or(options.disc.as_ref()) {
            let original = self.open(path)?;
            return Ok(Arc::clone(self.image.get_or_init(|| original.into())));
        }
        let Some((scenario, level)) = &case.ours else {
            return Err(miette!(
                help = "name it with `--original IMAGE`",
                "there is no original to play"
            ));
        };
        let detail = if options.screens {
            Detail::Full
        } else {
            Detail::Rules
        };
        let master = || Ok(self.equip(discs::master(&*self.library, scenario, detail)?));
        self.discs.get_or_make(scenario, level, master)
    }

    /// Opens an image, with the cache and the log that were asked for.
    pub fn open(&self, path: &Path) -> miette::Result<Original> {
        let original = Original::open(path)?;
        if let Some(disc) = original.image().disc() {
            for repair in disc.repairs() {
                (self.options.tell)(&format!("repaired: {repair}"));
            }
        }
        Ok(self.equip(original))
    }

    fn equip(&self, mut original: Original) -> Original {
        if let Some(folder) = &self.options.cache {
            original = original.cached_in(Cache::new(folder.join("boots")));
        }
        if self.options.verbose {
            let tell = self.options.tell;
            original = original.logging_to(move |line| tell(&format!("log: {line}")));
        }
        original
    }

    /// Refuses a built-in suite that is not for this game.
    pub(crate) fn check_suite(&self, suite: &[Scenario]) -> miette::Result<()> {
        let Some(first) = suite.first() else {
            return Err(miette!(
                help = "give a scenario's file, or a folder of them",
                "there is no scenario to play"
            ));
        };
        match &self.options.pack {
            Some(pack) if self.read_as_ours(first).is_err() => Err(miette!(
                help = format!(
                    "give scenarios of its own levels: `playpen walk --pack {0} --out runs` \
                     writes some, for `playpen compare runs --pack {0}`",
                    psx_files::shell::path(pack)
                ),
                "the built-in scenarios are not for {}",
                pack.display()
            )),
            _ => Ok(()),
        }
    }

    /// Joins a scenario to the profile.
    pub fn case(&self, scenario: &Scenario) -> miette::Result<Case> {
        let mut scenario = scenario.clone();
        // A profile of the user's own may be for our game all the same.
        let ours = match self.read_as_ours(&scenario) {
            Ok((ours, level)) => {
                add_names(&mut scenario, &level);
                Some((ours, level.name))
            }
            Err(_) if self.options.is_foreign => None,
            Err(error) if self.options.original.is_some() => {
                return Err(miette!(
                    help = "for another game, say how to drive it with `--profile FILE`",
                    "with no profile the original is taken to be Playpen's own game, and {error}"
                ));
            }
            Err(error) => return Err(error),
        };
        Ok(Case {
            plan: Plan::new(&self.profile, &scenario)?,
            ours,
        })
    }

    /// Says which objects a divergence's first few numbered fields, such as `objects.3.x`, are of.
    pub(crate) fn name_objects(&self, case: &Case, divergence: &Divergence) -> Option<Vec<String>> {
        const MOST: usize = 8;
        let (scenario, _) = case.ours.as_ref()?;
        let mut run = Run::start(Arc::clone(&self.library), scenario, Detail::Rules).ok()?;
        // In a campaign, the numbers are those of the level that has been reached.
        run.play(&divergence.pad).ok()?;
        let level = run.level();
        let describe = |field: &str| {
            let (owner, _) = field.rsplit_once('.')?;
            let placement = &level.placements[Field::find(level, field)?.object()?];
            let name = match &*placement.name {
                name if name == owner => return None,
                "" => &level.templates[placement.template].name,
                name => name,
            };
            Some(format!("{owner} is `{name}`, in {}", level.name))
        };
        let mut notes: Vec<String> = divergence.fields().filter_map(describe).collect();
        notes.dedup();
        notes.truncate(MOST);
        Some(notes)
    }

    /// Checks a scenario of our game, and builds the rules of its level.
    fn read_as_ours(
        &self,
        scenario: &Scenario,
    ) -> miette::Result<(playpen_content::Scenario, Level)> {
        let name = scenario.name();
        let ours = playpen_content::Scenario::parse(name, scenario.text())?;
        if let Setting::Arena(_) = ours.setting {
            return Err(miette!(
                help = "name a level, as in `level = \"hub\"`",
                "{name} is played in an arena, and the original has none"
            ));
        }
        if ours.camera.is_some_and(|camera| camera.heading.is_some()) {
            return Err(miette!(
                help = "take `heading` out of [camera]",
                "{name} pins the camera, which the original cannot do"
            ));
        }
        let level = ours.build(&*self.library, Detail::Rules)?;
        ours.begin(&level)?;
        Ok((ours, level))
    }

    /// The options that name this subject, for a command that repeats a comparison.
    pub fn flags(&self) -> Vec<(&'static str, &Path)> {
        let options = &self.options;
        let mut flags = Vec::new();
        for (flag, paths) in [
            ("--original", options.original.as_slice()),
            ("--profile", options.profile.as_slice()),
            ("--pack", options.pack.as_slice()),
            ("--disc", options.disc.as_slice()),
            ("--amend", &options.amendments),
        ] {
            flags.extend(paths.iter().map(|path| (flag, path.as_path())));
        }
        flags
    }
}
