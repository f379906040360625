//! A square of dots, drawn with braille characters.

use console::Style;
use tickwire::glam::Vec2;

/// The bit of each dot in a braille character, by row and column.
const DOT_BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const BLANK_BRAILLE: u32 = 0x2800;

/// What a dot stands for. A character has one colour, so the last of these that it holds decides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ink {
    #[default]
    Npc,
    Bot,
    ViewEdge,
    InView,
    /// The bot whose view is shown, which takes up a whole character.
    Followed,
}

impl Ink {
    pub fn style(self) -> Style {
        let style = Style::new().for_stderr();
        match self {
            Self::Npc => style.color256(244),
            Self::Bot => style.cyan(),
            Self::ViewEdge => style.yellow(),
            Self::InView => style.green().bold(),
            Self::Followed => style.yellow().bold(),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    dots: u8,
    ink: Ink,
}

/// A character is about twice as tall as it is wide, so the canvas has twice as many columns as rows.
pub(super) struct Canvas {
    rows: usize,
    cells: Vec<Cell>,
}

impl Canvas {
    pub fn new(rows: usize) -> Self {
        Self { rows, cells: vec![Cell::default(); rows * rows * 2] }
    }

    /// Sets the dot at `place`, where (0, 0) is the top left and (1, 1) the bottom right. Beyond them is left out.
    pub fn plot(&mut self, place: Vec2, ink: Ink) {
        if place != place.clamp(Vec2::ZERO, Vec2::ONE) {
            return;
        }
        let side = self.rows * 4;
        let [x, y] = place.to_array().map(|share| ((share * side as f32) as usize).min(side - 1));
        let cell = &mut self.cells[y / 4 * self.rows * 2 + x / 2];
        cell.dots |= DOT_BITS[y % 4][x % 2];
        cell.ink = cell.ink.max(ink);
    }

    /// The picture in a frame, a line at a time.
    pub fn lines(&self) -> Vec<String> {
        let frame = |text: &str| Style::new().for_stderr().dim().apply_to(text).to_string();
        let edge = "─".repeat(self.rows * 2);
        let mut lines = vec![frame(&format!("╭{edge}╮"))];
        for row in self.cells.chunks(self.rows * 2) {
            lines.push(format!("{0}{1}{0}", frame("│"), row.iter().map(Cell::text).collect::<String>()));
        }
        lines.push(frame(&format!("╰{edge}╯")));
        lines
    }
}

impl Cell {
    fn text(&self) -> String {
        let character = match self {
            Self { dots: 0, .. } => return " ".to_owned(),
            Self { ink: Ink::Followed, .. } => '@',
            Self { dots, .. } => char::from_u32(BLANK_BRAILLE + u32::from(*dots)).expect("braille has 256 patterns"),
        };
        self.ink.style().apply_to(character).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_land_in_their_corners_and_strays_are_left_out() {
        let mut canvas = Canvas::new(2);
        for place in [Vec2::ZERO, Vec2::ONE, Vec2::new(1.1, 0.0), Vec2::new(0.0, -0.1)] {
            canvas.plot(place, Ink::Bot);
        }
        canvas.plot(Vec2::new(0.3, 0.6), Ink::Followed);
        let picture = canvas.lines().join("\n");
        assert_eq!(console::strip_ansi_codes(&picture), "╭────╮\n│⠁   │\n│ @ ⢀│\n╰────╯");
    }
}
