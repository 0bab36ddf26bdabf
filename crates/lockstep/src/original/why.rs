//! The guest's instructions behind a divergence.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use psx_disc::Exe;
use psx_files::Result;
use psx_oracle::asm::disassemble;
use psx_oracle::{Access, Action, Agent, HookId, Oracle, Watch};

use super::Original;
use crate::outcome::Divergence;
use crate::phrases::counted;
use crate::plan::Plan;
use crate::session::{Address, Session};

/// The most fields that are looked into.
const FIELDS: usize = 3;
/// The most writes shown for one of them: the last.
const WRITES: usize = 3;
/// Instructions shown before a store. The one after it is shown too.
const LISTED: u32 = 10;
const CALLERS: usize = 8;
/// Two programs that differ in more words than this are different builds, not a patch apart.
const PATCHED_WORDS: usize = 256;

/// One frame of one original, played again under watch.
struct Inquiry<'p> {
    session: Session<'p>,
    /// Each field's name, and each place that it is read from with its watchpoint.
    fields: Vec<(String, Vec<(Address, HookId)>)>,
    /// How often each patched word ran.
    runs: Vec<Arc<AtomicU32>>,
}

/// A word in which two executables differ.
struct Patch {
    address: u32,
    words: [u32; 2],
}

impl Original {
    /// Says which instructions wrote the diverging fields in their frame: the old and new values, the
    /// function with its arguments and callers, and the code that led up to the store.
    ///
    /// If the port was a [`Replica`](crate::Replica) of `second`, it says so for both, and names the
    /// instructions that differ between them and ran in that frame.
    pub fn why(
        &self,
        plan: &Plan,
        divergence: &Divergence,
        second: Option<&Original>,
    ) -> Result<String> {
        let frame = divergence.frame;
        if divergence.between_frames {
            return Ok(format!(
                "It was found by a step after frame {frame}, so there is no frame to look into.\n"
            ));
        }
        let patches = second
            .map(|second| patches(self.image.exe(), second.image.exe()))
            .unwrap_or_default();
        let mut inquiries = Vec::new();
        for (side, original) in [
            ("the original", Some(self)),
            ("the second original", second),
        ] {
            if let Some(original) = original {
                inquiries.push((side, original.inquire(plan, divergence, &patches)?));
            }
        }
        let mut text = String::new();
        for (index, patch) in patches.iter().enumerate() {
            if inquiries
                .iter()
                .any(|(_, inquiry)| inquiry.runs[index].load(Relaxed) > 0)
            {
                let (_, inquiry) = &inquiries[0];
                let at = inquiry.session.guest.describe(Address(patch.address));
                let [first, second] = patch
                    .words
                    .map(|word| disassemble(patch.address, word).text);
                text += &format!("The instruction at {at} differs, and ran in frame {frame}:\n");
                text += &format!(
                    "    the original         {first}\n    the second original  {second}\n\n"
                );
            }
        }
        for (side, inquiry) in &inquiries {
            for (name, places) in &inquiry.fields {
                text += &format!(
                    "In frame {frame} of {side}, {}\n",
                    inquiry.explain(name, places, &patches)
                );
            }
        }
        Ok(text.trim_end().to_owned() + "\n")
    }

    fn inquire<'p>(
        &'p self,
        plan: &'p Plan,
        divergence: &Divergence,
        patches: &[Patch],
    ) -> Result<Inquiry<'p>> {
        let (mut session, given) = self.pause_before(plan, divergence.frame, false)?;
        let before = session.checkpoint();
        // A field may be behind a pointer that the frame changes, so its place is found afterwards.
        session.play_original(given)?;
        let mut fields = Vec::new();
        for field in divergence
            .fields()
            .take(FIELDS)
            .flat_map(|name| plan.rules.field(name))
        {
            session.reads = Some(Vec::new());
            session.field(&field)?;
            let mut places: Vec<(Address, HookId)> = Vec::new();
            for (address, bytes) in session.reads.take().unwrap_or_default() {
                if places.iter().all(|(watched, _)| *watched != address) {
                    places.push((
                        address,
                        session
                            .guest
                            .oracle
                            .watch(address.0, bytes as u32, Watch::Writes)?,
                    ));
                }
            }
            fields.push((field.name, places));
        }
        session.rewind(&before)?;
        let oracle = &mut session.guest.oracle;
        oracle.track_calls(true);
        let runs = patches
            .iter()
            .map(|patch| count_runs(oracle, patch.address))
            .collect::<Result<_>>()?;
        session.play_original(given)?;
        Ok(Inquiry {
            session,
            fields,
            runs,
        })
    }
}

fn count_runs(oracle: &mut Oracle, address: u32) -> Result<Arc<AtomicU32>> {
    let runs = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&runs);
    oracle.hook(address, move |_| {
        counter.fetch_add(1, Relaxed);
        Action::Continue
    })?;
    Ok(runs)
}

fn patches(first: &Exe, second: &Exe) -> Vec<Patch> {
    let [(old, _), (new, _)] = [first, second].map(|exe| exe.text.as_chunks());
    let words = old.iter().zip(new);
    let differing = (first.load_address..)
        .step_by(4)
        .zip(words)
        .filter(|(_, (a, b))| a != b);
    let patch = |(address, (a, b)): (u32, (&[u8; 4], &[u8; 4]))| Patch {
        address,
        words: [*a, *b].map(u32::from_le_bytes),
    };
    let patches: Vec<Patch> = differing.map(patch).take(PATCHED_WORDS + 1).collect();
    if first.load_address == second.load_address && patches.len() <= PATCHED_WORDS {
        patches
    } else {
        Vec::new()
    }
}

impl Inquiry<'_> {
    fn explain(&self, name: &str, places: &[(Address, HookId)], patches: &[Patch]) -> String {
        if places.is_empty() {
            return format!(
                "`{name}` was read from no memory: it is absent, or a hook keeps it.\n"
            );
        }
        let guest = &self.session.guest;
        let is_its = |access: &&Access| places.iter().any(|(_, watch)| *watch == access.watch);
        let writes: Vec<&Access> = guest.accesses.iter().filter(is_its).collect();
        let at: Vec<String> = places
            .iter()
            .map(|(address, _)| guest.describe(*address))
            .collect();
        let at = at.join(", ");
        if writes.is_empty() {
            return format!("nothing wrote `{name}`, at {at}.\n");
        }
        let mut text = format!("`{name}`, at {at}, had {}", counted(writes.len(), "write"));
        // Writes that change nothing are mostly a struct being copied, and are shown only for want of others.
        let changes: Vec<&Access> = writes
            .iter()
            .copied()
            .filter(|write| write.new != Some(write.old))
            .collect();
        let telling = if changes.is_empty() {
            &writes
        } else {
            &changes
        };
        let shown = &telling[telling.len().saturating_sub(WRITES)..];
        text += &match (shown.len() < writes.len(), changes.is_empty()) {
            (false, _) => ":\n".to_owned(),
            (true, true) => format!(", and none changed it. The last {}:\n", shown.len()),
            (true, false) => format!(
                ", of which {} changed it. The last of those:\n",
                changes.len()
            ),
        };
        text.extend(shown.iter().map(|write| self.describe(write, patches)));
        text
    }

    fn describe(&self, write: &Access, patches: &[Patch]) -> String {
        let spare = 32 - 8 * write.size;
        let [old, new] =
            [write.old, write.new.unwrap_or(write.old)].map(|word| (word << spare) as i32 >> spare);
        let by = match write.agent {
            Agent::Dma => "a DMA transfer, while the processor was in",
            Agent::Kernel => "a call to the kernel,",
            _ => "the store at",
        };
        let mut frames = write.backtrace.frames.iter();
        let innermost = frames.next().map(ToString::to_string).unwrap_or_default();
        let mut text = format!(
            "\n  {old} -> {new} at {} by {by} {innermost}\n",
            Address(write.address)
        );
        text.extend(
            frames
                .take(CALLERS)
                .map(|caller| format!("    called from {caller}\n")),
        );
        if write.agent == Agent::Cpu {
            let function = write
                .backtrace
                .frames
                .first()
                .and_then(|frame| frame.function);
            let first = write
                .pc
                .saturating_sub(4 * LISTED)
                .max(function.filter(|start| *start <= write.pc).unwrap_or(0));
            let addresses = (first..=write.pc.saturating_add(4)).step_by(4);
            for line in addresses.flat_map(|address| self.session.guest.oracle.disassemble(address))
            {
                let mark = if line.address == write.pc { ">" } else { " " };
                let patched = patches
                    .iter()
                    .any(|patch| Address(patch.address).is(Address(line.address)));
                text += &format!(
                    "    {mark} {line}{}\n",
                    if patched { "   <- differs" } else { "" }
                );
            }
        }
        text
    }
}
