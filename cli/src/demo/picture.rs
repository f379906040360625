//! The live picture of the map, drawn only from what the bots have received.

use std::f32::consts::TAU;

use console::style;
use tickwire::glam::{Vec2, Vec3Swizzles};
use tickwire::{Client, Vec3};

use super::canvas::{Canvas, Ink};
use crate::bots::Swarm;

/// Lines that are not the map's: the margin, its frame, the bar, and one to keep the terminal from scrolling.
const OTHER_LINES: usize = 5;
/// Columns that are not the map's: the margin, its frame and the legend.
const OTHER_COLUMNS: usize = 36;
const FEWEST_ROWS: usize = 8;
const MOST_ROWS: usize = 36;
const VIEW_EDGE_DOTS: u16 = 240;

/// The map and its legend, sized for a terminal of these lines and columns. Empty if they would not fit.
pub(super) fn draw(swarm: &Swarm<'_>, world_size: f32, (lines, columns): (u16, u16)) -> String {
    let rows =
        usize::from(lines).saturating_sub(OTHER_LINES).min(usize::from(columns).saturating_sub(OTHER_COLUMNS) / 2);
    if rows < FEWEST_ROWS {
        return String::new();
    }
    let mut canvas = Canvas::new(rows.min(MOST_ROWS));
    let mut plot = |position: Vec3, ink| canvas.plot(position.xz() / world_size, ink);

    for client in swarm.clients() {
        for entity in client.entities() {
            // A bot is plotted once, from its own client: it is a little further on there than others see it.
            let ink = match client.owner(entity) {
                Ok(None) => Ink::Npc,
                _ if client.player() == Some(entity) => Ink::Bot,
                _ => continue,
            };
            client.pose(entity).into_iter().for_each(|pose| plot(pose.position, ink));
        }
    }
    let in_view = swarm.clients().next().and_then(|client| plot_view(client, &mut plot)).unwrap_or(0);

    let key = |ink: Ink, sample: &str, meaning: &str| format!("{} {meaning}", ink.style().apply_to(sample));
    let legend = [
        String::new(),
        style("Tickwire").for_stderr().bold().to_string(),
        format!("a {world_size} m map, as bots see it"),
        String::new(),
        key(Ink::Bot, "⠶", "bots, each a real client"),
        key(Ink::Npc, "⠶", "non-player entities"),
        String::new(),
        key(Ink::Followed, "@", "one of the bots"),
        key(Ink::ViewEdge, "⠶", "the edge of its view"),
        key(Ink::InView, "⠶", &format!("{in_view} entities in that view")),
    ];
    let beside = |line: usize| legend.get(line).map_or("", String::as_str);
    canvas.lines().iter().enumerate().map(|(line, map)| format!("  {map}  {}\n", beside(line))).collect()
}

/// Picks out one client's view, and returns how many other entities are in it.
fn plot_view(client: &Client, plot: &mut impl FnMut(Vec3, Ink)) -> Option<usize> {
    let player = client.player()?;
    let (centre, radius) = (client.pose(player).ok()?.position, client.map_config()?.view_radius);
    for dot in 0..VIEW_EDGE_DOTS {
        let Vec2 { x, y } = Vec2::from_angle(TAU * f32::from(dot) / f32::from(VIEW_EDGE_DOTS)) * radius;
        plot(centre + Vec3::new(x, 0.0, y), Ink::ViewEdge);
    }
    plot(centre, Ink::Followed);
    let mut in_view = 0;
    for pose in client.entities().filter(|&entity| entity != player).filter_map(|entity| client.pose(entity).ok()) {
        plot(pose.position, Ink::InView);
        in_view += 1;
    }
    Some(in_view)
}
