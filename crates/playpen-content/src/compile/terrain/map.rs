//! Reading the maps: two characters a cell, the ground and then a mark.

use std::collections::BTreeMap;

use psx_files::toml::{Table, Value};
use psx_files::{Error, Result};

use super::Cells;
use super::legend::{Ground, Legend};
use crate::compile::plan::Cell;

/// The most cells along each side of a map.
pub(super) const MAX_SIDE: i32 = 256;
/// The most maps in a level.
const MAX_STOREYS: usize = 8;

/// One cell of a map.
#[derive(Clone, Copy, Debug)]
pub(super) struct Square<'v> {
    pub symbol: char,
    pub ground: Ground<'v>,
    /// Where its symbol is in the map's text.
    offset: usize,
}

/// The map of one storey.
#[derive(Debug)]
pub(super) struct Storey<'v> {
    source: &'v Value,
    /// The height of its floor over the first storey's.
    pub floor: i32,
    pub squares: BTreeMap<Cell, Square<'v>>,
}

/// A cell of one storey.
pub(super) type Address = (usize, Cell);

/// All of a level's maps, laid over one another by their top left corners.
#[derive(Debug)]
pub(super) struct Maps<'v> {
    pub storeys: Vec<Storey<'v>>,
    /// The rows of the longest map.
    pub rows: i32,
    /// Where each mark is, in reading order.
    pub marks: BTreeMap<char, Vec<Address>>,
}

impl<'v> Maps<'v> {
    pub fn read(level: &mut Table<'v>) -> Result<Self> {
        let legend = Legend::read(level)?;
        let mut sources = vec![(level.require::<&Value>("map")?, Cells(0))];
        for storey in level.list("storeys", MAX_STOREYS - 1)? {
            sources.push(storey.table(|keys| Ok((keys.require("map")?, keys.require("floor")?)))?);
        }
        let lines = (sources.iter().map(|(map, _)| rows(map))).collect::<Result<Vec<_>>>()?;
        let mut maps = Self {
            storeys: Vec::new(),
            rows: lines.iter().map(Vec::len).max().unwrap_or_default() as i32,
            marks: BTreeMap::new(),
        };
        for ((source, floor), lines) in sources.into_iter().zip(lines) {
            maps.add(source, floor, &lines, &legend)?;
        }
        Ok(maps)
    }

    fn add(
        &mut self,
        source: &'v Value,
        floor: Cells,
        lines: &[Line<'_>],
        legend: &Legend<'v>,
    ) -> Result<()> {
        let mut squares = BTreeMap::new();
        for (row, (start, line)) in (0..).zip(lines) {
            let mut characters = line.char_indices();
            for column in 0.. {
                let Some((offset, symbol)) = characters.next() else {
                    break;
                };
                let cell = [column, self.rows - 1 - row];
                let offset = start + offset;
                let ground = legend.get(symbol).ok_or_else(|| {
                    let place = source.origin_of(offset..offset + symbol.len_utf8());
                    let cause = format!("`{symbol}` in column {column} is not in the legend");
                    let known = legend.symbols();
                    place.error(
                        cause,
                        format!(
                            "a cell is two characters, its ground and then a mark or a space; \
                         the grounds are{known}, and [legend] adds more"
                        ),
                    )
                })?;
                let mark = characters.next().map(|(_, mark)| mark);
                if let Some(mark) = mark.filter(|mark| !mark.is_whitespace() && *mark != symbol) {
                    let places = self.marks.entry(mark).or_default();
                    places.push((self.storeys.len(), cell));
                }
                squares.insert(
                    cell,
                    Square {
                        symbol,
                        ground,
                        offset,
                    },
                );
            }
        }
        self.storeys.push(Storey {
            source,
            floor: floor.0,
            squares,
        });
        Ok(())
    }

    /// The ground at an address; solid beyond the map.
    pub fn ground(&self, (storey, cell): Address) -> Ground<'v> {
        let square = self.storeys[storey].squares.get(&cell);
        square.map_or(Ground::solid(), |square| square.ground)
    }

    /// An error that points at a cell of a map. The cause goes on from "the cell at …".
    pub fn error(&self, (storey, cell): Address, cause: &str, remedy: impl Into<String>) -> Error {
        let Storey {
            source, squares, ..
        } = &self.storeys[storey];
        let offset = squares.get(&cell).map_or(0, |square| square.offset);
        let cause = format!(
            "the cell at [{}, {}] {cause}",
            cell[0],
            self.rows - 1 - cell[1]
        );
        source.origin_of(offset..offset + 1).error(cause, remedy)
    }
}

/// A row of a map without its indentation, and where that starts in the map's text.
type Line<'v> = (usize, &'v str);

fn rows(map: &Value) -> Result<Vec<Line<'_>>> {
    let mut rows: Vec<Line<'_>> = Vec::new();
    let mut start = 0;
    let width = |line: &str| line.chars().count().div_ceil(2);
    for line in map.read::<&str>()?.split('\n') {
        let at = start + line.len() - line.trim_start().len();
        let row = line.trim();
        start += line.len() + 1;
        if row.is_empty() {
            continue;
        }
        let place = || map.origin_of(at..at + row.len());
        if rows.len().max(width(row) - 1) >= MAX_SIDE as usize {
            let remedy = format!("keep it to {MAX_SIDE} cells each way");
            return Err(place().over_limit("the map is too large", remedy));
        }
        let expected = rows.first().map_or(width(row), |(_, first)| width(first));
        if width(row) != expected {
            return Err(place().error(
                format!(
                    "row {} has {} cells, and the first has {expected}",
                    rows.len(),
                    width(row)
                ),
                "make every row as long as the first; a cell is two characters",
            ));
        }
        rows.push((at, row));
    }
    if rows.is_empty() {
        return Err(map.error(
            "the map is empty",
            "draw it: `# . . #` is a row of four cells",
        ));
    }
    Ok(rows)
}
