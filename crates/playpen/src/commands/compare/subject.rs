//! The options that say which original is played, and by which profile.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lockstep::{Cache, Original, Plan, Profile, Scenario};
use miette::miette;
use playpen_content::{Detail, Setting};
use playpen_sim::Level;

use super::edition::Edition;
use crate::output::tell;
use crate::source::Source;

/// Names the folder of the cache, in place of the system's.
const CACHE_VARIABLE: &str = "PLAYPEN_CACHE";

/// The most scenarios in a folder. The results of all are kept until the end.
const MAX_SCENARIOS: usize = 10_000;

/// How the original is driven, for `compare` and `trace`.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Driving the original")]
pub struct Driving {
    /// A profile in the place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// Lays a file's keys over the profile's; may be repeated
    #[arg(long, value_name = "FILE")]
    pub amend: Vec<PathBuf>,
    /// Boots afresh, and keeps nothing in the cache (PLAYPEN_CACHE names its folder)
    #[arg(long)]
    pub no_cache: bool,
    /// Prints what scripts log and what the original prints
    #[arg(long)]
    pub verbose: bool,
}

/// The game under comparison: where its original and its profile come from. Threads share it.
pub struct Subject<'a> {
    driving: &'a Driving,
    source: &'a Source,
    pub edition: Edition,
    /// Whether the user has named a game other than ours.
    is_foreign: bool,
    /// The user's own, in the place of the edition's.
    image: Option<(&'a Path, OnceLock<Arc<Original>>)>,
    pub profile: Profile,
}

/// One scenario, ready to be played.
pub struct Case {
    pub plan: Plan,
    /// For our game, the scenario as it reads it, and the name of its first level.
    ours: Option<(playpen_content::Scenario, String)>,
}

impl Case {
    /// The scenario's name without its folder and its extension.
    pub fn stem(&self) -> String {
        let stem = Path::new(self.plan.name()).file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }
}

impl<'a> Subject<'a> {
    pub fn new(
        driving: &'a Driving,
        source: &'a Source,
        image: Option<&'a Path>,
        is_foreign: bool,
    ) -> miette::Result<Self> {
        let edition = Edition::new(source.open()?, source.disc.is_some());
        let mut profile = match &driving.profile {
            Some(path) => Profile::open(path)?,
            None => Profile::parse("the built-in profile", &edition.profile())?,
        };
        for path in &driving.amend {
            profile.amend(Profile::open(path)?);
        }
        let image = image.or(source.disc.as_deref());
        let image = image.map(|path| (path, OnceLock::new()));
        Ok(Self {
            driving,
            source,
            edition,
            is_foreign,
            image,
            profile,
        })
    }

    pub fn original(&self, case: &Case) -> miette::Result<Arc<Original>> {
        match (&self.image, &case.ours) {
            (Some((path, opened)), _) => match opened.get() {
                Some(original) => Ok(Arc::clone(original)),
                None => self
                    .open(path)
                    .map(|original| Arc::clone(opened.get_or_init(|| original.into()))),
            },
            (None, Some((scenario, level))) => {
                self.edition.original(scenario, level, |it| self.equip(it))
            }
            (None, None) => Err(miette!(
                help = "name it with `--original IMAGE`",
                "there is no original to play"
            )),
        }
    }

    pub fn open(&self, path: &Path) -> miette::Result<Original> {
        let original = Original::open(path)?;
        let repairs = original
            .image()
            .disc()
            .into_iter()
            .flat_map(|disc| disc.repairs());
        repairs.for_each(|repair| tell(format_args!("repaired: {repair}")));
        Ok(self.equip(original))
    }

    fn equip(&self, mut original: Original) -> Original {
        if let Some(folder) = cache_folder().filter(|_| !self.driving.no_cache) {
            original = original.cached_in(Cache::new(folder.join("boots")));
        }
        if self.driving.verbose {
            original = original.logging_to(|line| tell(format_args!("log: {line}")));
        }
        original
    }

    /// The scenarios that files, folders and built-in names stand for; with none, the built-in suite.
    pub fn scenarios(&self, arguments: &[PathBuf]) -> miette::Result<Vec<Scenario>> {
        let suite = if self.is_foreign {
            &[]
        } else {
            self.edition.suite()
        };
        let parse = |(name, text): &(&str, &str)| Scenario::parse(name, text);
        if arguments.is_empty() && suite.is_empty() {
            return Err(miette!(
                help = "give a scenario's file, or a folder of them",
                "there is no scenario to play"
            ));
        } else if arguments.is_empty() {
            let scenarios: Vec<_> = suite.iter().map(parse).collect::<Result<_, _>>()?;
            return match &self.source.pack {
                Some(pack) if self.read_as_ours(&scenarios[0]).is_err() => Err(miette!(
                    help = format!(
                        "give scenarios of its own levels: `playpen walk --pack {pack:?} --out runs` \
                         writes some, for `playpen compare runs --pack {pack:?}`"
                    ),
                    "the built-in scenarios are not for {}",
                    pack.display()
                )),
                _ => Ok(scenarios),
            };
        }
        let mut scenarios = Vec::new();
        for path in arguments {
            match suite
                .iter()
                .find(|(name, _)| path.as_os_str() == OsStr::new(name))
            {
                Some(built_in) if !path.is_file() => scenarios.push(parse(built_in)?),
                _ if path.is_dir() => {
                    for file in self.files_in(path)? {
                        scenarios.push(Scenario::open(file)?);
                    }
                }
                _ if !suite.is_empty() && is_a_bare_name(path) => {
                    let (name, names) = (path.to_string_lossy(), suite.iter().map(|it| it.0));
                    return Err(miette!(
                        help = psx_files::suggest(&name, names),
                        "there is no file or built-in scenario `{name}`"
                    ));
                }
                _ => scenarios.push(Scenario::open(path)?),
            }
        }
        Ok(scenarios)
    }

    /// A folder's TOML files in order, but for the profile's own.
    fn files_in(&self, folder: &Path) -> miette::Result<Vec<PathBuf>> {
        let entries = folder
            .read_dir()
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<PathBuf> =
            entries.map_err(|error| miette!("cannot read {}: {error}", folder.display()))?;
        let profiles: Vec<PathBuf> = self
            .driving
            .profile
            .iter()
            .chain(&self.driving.amend)
            .flat_map(|path| path.canonicalize())
            .collect();
        files.retain(|file| {
            file.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
                && !file
                    .canonicalize()
                    .is_ok_and(|file| profiles.contains(&file))
        });
        if files.len() > MAX_SCENARIOS {
            return Err(miette!(
                help = "part them among several folders, and compare one at a time",
                "{} holds over {MAX_SCENARIOS} scenarios",
                folder.display()
            ));
        }
        files.sort();
        if files.is_empty() {
            return Err(miette!(
                help = "scenarios are .toml files",
                "{} holds no scenario",
                folder.display()
            ));
        }
        Ok(files)
    }

    /// Joins a scenario to the profile.
    pub fn case(&self, scenario: &Scenario) -> miette::Result<Case> {
        let mut scenario = scenario.clone();
        // A profile of the user's own may be for our game all the same.
        let ours = match self.read_as_ours(&scenario) {
            Ok((ours, level)) => {
                for (placeholder, words) in playpen_port::names(&level) {
                    scenario.add_names(placeholder, words);
                }
                Some((ours, level.name))
            }
            Err(_) if self.is_foreign => None,
            Err(error) => return Err(error),
        };
        Ok(Case {
            plan: Plan::new(&self.profile, &scenario)?,
            ours,
        })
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
        let level = ours.build(&*self.edition.library, Detail::Rules)?;
        ours.begin(&level)?;
        Ok((ours, level))
    }

    /// The options that name this subject, for a command that repeats a comparison.
    pub fn options(&self) -> Vec<(&'static str, &Path)> {
        let image = self.image.as_ref().map(|(path, _)| *path);
        let given = [
            (
                "--original",
                image.filter(|_| image != self.source.disc.as_deref()),
            ),
            ("--profile", self.driving.profile.as_deref()),
            ("--pack", self.source.pack.as_deref()),
            ("--disc", self.source.disc.as_deref()),
        ];
        let amendments = self
            .driving
            .amend
            .iter()
            .map(|path| ("--amend", path.as_path()));
        given
            .into_iter()
            .flat_map(|(flag, path)| Some((flag, path?)))
            .chain(amendments)
            .collect()
    }
}

fn is_a_bare_name(path: &Path) -> bool {
    !path.exists() && path.extension().is_none() && path.components().count() == 1
}

/// Where Playpen keeps what it can make again.
fn cache_folder() -> Option<PathBuf> {
    match std::env::var_os(CACHE_VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => Some(folder.into()),
        None => Some(
            directories::ProjectDirs::from("", "", "playpen")?
                .cache_dir()
                .to_owned(),
        ),
    }
}
