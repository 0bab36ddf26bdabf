//! `playpen walk`, run as a user runs it.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A pack of a hub, two levels that can be won, the second of them the ending, and one that cannot.
struct Workshop(TempDir);

impl Workshop {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("pack/levels")).unwrap();
        let door = |to: &str, column: u8| {
            format!(
                "{{ kind = 'prop', size = [1, 1, 0.5], at = [{column}, 1], entrance = '{to}' }}"
            )
        };
        let lever = |up: u8| {
            format!(
                "{{ kind = 'prop', name = 'lever', usable = true, size = [0.5, 0.5, 0.5], at = [9, 2], up = {up} }}"
            )
        };
        let levels = [
            (
                "hub",
                format!("{}, {}", door("near", 4), door("last", 8)),
                None,
            ),
            ("near", lever(0), Some("win")),
            ("last", lever(0), Some("win-campaign")),
            ("high", lever(7), Some("win")),
        ];
        for (number, (name, objects, effect)) in (1..).zip(levels) {
            let rule = effect.map(|it| format!("{{ on = 'use lever', do = '{it}' }}"));
            let rule = rule.unwrap_or_default();
            let source = format!(
                "number = {number}\nstart = {{ at = [1, 2] }}\nobjects = [{objects}]\nrules = [{rule}]
rooms.den = {{ at = [1, 2], height = 9 }}
map = '''
# # # # # # # # # # # #
# . . . . . . . . . . #
# . . . . . . . . . . #
# . . . . . . . . . . #
# # # # # # # # # # # #
'''"
            );
            fs::write(
                folder.path().join(format!("pack/levels/{name}.toml")),
                source,
            )
            .unwrap();
        }
        Self(folder)
    }

    /// The exit status, and stdout followed by stderr.
    fn run(&self, line: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
        command.args(line.split(' ')).args(["--pack", "pack"]);
        let output = command.current_dir(&self.0).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), text)
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).1).unwrap()
    }

    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(path)).ok()
    }
}

#[test]
fn a_run_is_written_with_its_seed_and_replays_as_won() {
    let shop = Workshop::new();
    let (status, said) = shop.run("walk near --seed 9 --out runs/new --map near.svg");
    assert!(status == 0 && said.starts_with("near won in "), "{said}");
    let run = shop.read("runs/new/near.toml").unwrap();
    assert!(run.contains("seed = 9") && !run.contains("put"));
    let replayed = shop.json("replay runs/new/near.toml");
    assert_eq!(replayed["result"], "won");
    assert!(said.contains(&format!(" {} frames", replayed["frames"])));
    assert!(shop.read("near.svg").unwrap().contains("<polyline"));
    shop.run("walk near --seed 9 --out again");
    assert_eq!(shop.read("again/near.toml").unwrap(), run);
}

#[test]
fn with_no_level_it_walks_all_that_have_a_goal_and_fails_if_one_is_not_won() {
    let shop = Workshop::new();
    let runs = shop.json("walk")["runs"].as_array().unwrap().clone();
    let results: Vec<_> = runs
        .iter()
        .map(|it| (it["level"].as_str().unwrap(), it["won"] == true))
        .collect();
    assert_eq!(results, [("near", true), ("last", true), ("high", false)]);
    let (status, said) = shop.run("walk --out runs");
    assert_eq!(status, 1);
    assert!(
        said.contains("high not won: could not use `lever` at [9, 2] in `den`, from [1, 2]"),
        "{said}"
    );
    assert!(said.contains("G goal"));
    assert!(shop.read("runs/high.toml").is_none());
    assert!(shop.read("runs/high.unfinished.svg").is_some());
    assert_eq!(
        shop.json("replay runs/high.unfinished.toml")["result"],
        "unfinished"
    );
}

#[test]
fn a_level_that_cannot_be_walked_by_itself_is_never_passed_over_in_silence() {
    let shop = Workshop::new();
    let high = shop.0.path().join("pack/levels/high.toml");
    let near = shop
        .read("pack/levels/near.toml")
        .unwrap()
        .replace("number = 2", "number = 4");
    for (effect, status, words) in [
        ("do = 'win'", 0, "hub not walked"),
        ("do = 'hide lever'", 1, "high not won: no rule wins it"),
        (
            "if = 'won near', do = 'win'",
            1,
            "high not won: its goal waits on",
        ),
    ] {
        fs::write(&high, near.replace("do = 'win'", effect)).unwrap();
        let (got, said) = shop.run("walk");
        assert!(got == status && said.contains(words), "{effect}: {said}");
    }
}

#[test]
fn neither_the_given_run_nor_a_file_that_is_no_map_is_replaced() {
    let shop = Workshop::new();
    let given = "level = 'near'\npad = '3 none'\n";
    for name in ["near.toml", "map.near.svg"] {
        fs::write(shop.0.path().join(name), given).unwrap();
    }
    assert_eq!(shop.run("walk --from near.toml --out .").0, 0);
    assert_eq!(shop.json("replay near.2.toml")["result"], "won");
    assert_eq!(shop.run("walk near last --map map.svg").0, 2);
    assert_eq!(shop.run("walk near --map map.near.svg").0, 2);
    for name in ["near.toml", "map.near.svg"] {
        assert_eq!(shop.read(name).unwrap(), given);
    }
}

#[test]
fn several_seeds_get_a_file_each() {
    let shop = Workshop::new();
    assert_eq!(shop.run("walk near --seed 4 --seeds 2 --out runs").0, 0);
    assert!(shop.read("runs/near.5.toml").unwrap().contains("seed = 5"));
}

#[test]
fn a_given_run_is_finished_and_then_made_faster() {
    let shop = Workshop::new();
    fs::write(
        shop.0.path().join("slow.toml"),
        "level = 'near'\npad = '300 none'",
    )
    .unwrap();
    let finished = shop.json("walk --from slow.toml")["frames"]
        .as_u64()
        .unwrap();
    assert!(finished > 300);
    let run = &shop.json("walk --from slow.toml --optimize 0 --out runs")["runs"][0];
    let [frames, saved] = ["frames", "frames_saved"].map(|key| run[key].as_u64().unwrap());
    assert_eq!(frames + saved, finished);
    assert!(saved >= 299);
    assert_eq!(shop.run("replay runs/near.toml").0, 0);
}

#[test]
fn a_campaign_is_one_scenario_that_replays_as_won() {
    let shop = Workshop::new();
    let (status, said) = shop.run("walk --campaign --out runs");
    let levels: Vec<_> = said
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(
        (status, levels),
        (0, vec!["hub", "near", "hub", "last", "campaign"])
    );
    let replayed = shop.json("replay runs/campaign.toml");
    assert_eq!(replayed["result"], "won");
    assert!(replayed["changed_level"].is_null());
}

#[test]
fn bad_input_is_refused_with_status_2() {
    let shop = Workshop::new();
    for (line, cause) in [
        ("walk naer", "near"),
        ("walk --optimize soon", "number of seconds"),
        ("walk --optimize=-1", "number of seconds"),
        ("walk near --campaign", "cannot be used with"),
        ("walk --from missing.toml", "missing.toml"),
        ("walk near --out pack/levels/hub.toml", "cannot make"),
        ("walk near -o pack/levels", "holds no run"),
        ("walk pack", "--pack DIR"),
        ("walk pack/levels/near.toml", "walk --from"),
        ("walk somewhere-else", "--disc"),
    ] {
        let (status, said) = shop.run(line);
        assert!(status == 2 && said.contains(cause), "{line}: {said}");
    }
}

#[test]
fn a_campaign_with_no_ending_says_so_and_blames_no_level() {
    let shop = Workshop::new();
    let last = shop.read("pack/levels/last.toml").unwrap();
    let path = shop.0.path().join("pack/levels/last.toml");
    fs::write(path, last.replace("win-campaign", "win")).unwrap();
    let (status, said) = shop.run("walk --campaign");
    assert!(status == 1 && said.contains("last won in"), "{said}");
    assert!(
        said.contains("campaign has no ending") && !said.contains("not won"),
        "{said}"
    );
}

#[test]
fn its_run_of_the_whole_game_agrees_with_the_console_edition_on_every_frame() {
    let folder = tempfile::tempdir().unwrap();
    // With a report, the disc holds every level's scenery, as a mastered one does.
    for line in [
        "walk --campaign --out .",
        "compare campaign.toml --report run.html",
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
        command.args(line.split(' ')).env("PLAYPEN_CACHE", "cache");
        let output = command.current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
}
