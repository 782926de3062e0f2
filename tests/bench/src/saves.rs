//! From a save to the new run, under `runhost mission dev` on each language's template.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use runhost_author::{Language, Origin, new_mission};

const SAVES: usize = 5;
const STARTED: &str = "The run has started";
/// For the last build's look at its maps to be over.
const BETWEEN_SAVES: Duration = Duration::from_secs(1);

pub fn run(runhost: &Path) -> anyhow::Result<()> {
    println!("{:<12}{:<10}{:>10}{:>10}{:>12}", "", "edit", "median s", "most s", "of code's");
    for (language, source) in [(Language::Rust, "src/lib.rs"), (Language::TypeScript, "src/mission.ts")] {
        let parent = tempfile::tempdir()?;
        let folder = parent.path().join("game");
        new_mission(&folder, &Origin::Template(language))?;
        let mut dev = Command::new(runhost);
        let mut dev = dev.args(["mission", "dev", "--port", "0"]).arg(&folder).stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(dev.stdout.take().context("it has no output")?).lines();
        let mut next_start = || loop {
            match lines.next().context("`mission dev` has ended")?? {
                line if line.starts_with(STARTED) => return Ok(()),
                line if line.contains("http://") => {}
                line => bail!("`mission dev` said: {line}"),
            }
        };
        let measured = next_start().and_then(|()| measure(&folder, language, source, &mut next_start));
        dev.kill()?;
        dev.wait()?;
        measured?;
    }
    Ok(())
}

fn measure(
    folder: &Path,
    language: Language,
    source: &str,
    next_start: &mut dyn FnMut() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let edits = [
        ("code", source, "The loot is"),
        ("map", "yard.blockout", "zone exit at 0"),
        ("manifest", "mission.toml", "Get past"),
    ];
    let mut of_code = None;
    for (name, file, words) in edits {
        let (path, mut seconds) = (folder.join(file), Vec::new());
        let text = std::fs::read_to_string(&path)?;
        for save in 1..=SAVES {
            std::thread::sleep(BETWEEN_SAVES);
            let saved = Instant::now();
            std::fs::write(&path, text.replace(words, &format!("{words}.{save}")))?;
            next_start()?;
            seconds.push(saved.elapsed().as_secs_f64());
        }
        seconds.sort_by(f64::total_cmp);
        let (median, most) = (seconds[SAVES / 2], seconds[SAVES - 1]);
        let share = median / *of_code.get_or_insert(median) * 100.0;
        println!("{:<12}{name:<10}{median:>10.2}{most:>10.2}{share:>11.0}%", format!("{language:?}"));
    }
    Ok(())
}
