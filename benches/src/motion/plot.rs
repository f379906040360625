//! A second around one bounce, as an SVG: the true path, and a dot for each frame.

use std::f32::consts::FRAC_PI_2;

use anyhow::{Context, Result};
use tickwire::glam::Vec3Swizzles;
use tickwire::{Vec2, Vec3};

use super::scene::Record;

/// The seconds that are drawn before the bounce, and in all.
const LEAD: f64 = 0.35;
const SPAN: f64 = 1.0;
/// The size of a panel, and the top left corner of each, in pixels.
const PANEL: Vec2 = Vec2::new(340.0, 220.0);
const CORNERS: [Vec2; 2] = [Vec2::new(14.0, 58.0), Vec2::new(366.0, 58.0)];
const PIXELS_A_METRE: f32 = 62.0;

const TRUE_STYLE: &str = r##"fill="none" stroke="#555" stroke-width="1.2""##;
const SHOWN_STYLE: &str = r##"fill="none" stroke="#d9480f" stroke-width="3" stroke-linecap="round""##;

/// Draws the bounce nearest to a right angle, among the entities that the server moves.
pub fn draw(mode: &str, record: &Record) -> Result<String> {
    let bounces = record.served.iter().flat_map(|trace| trace.truth.bounces.iter().map(move |&it| (trace, it)));
    let (trace, (bounce, _)) = bounces
        .filter(|(trace, (time, _))| {
            trace.frames[0].now < time - LEAD && time + SPAN < trace.frames[trace.frames.len() - 1].now
        })
        .min_by(|(_, (_, a)), (_, (_, b))| (a - FRAC_PI_2).abs().total_cmp(&(b - FRAC_PI_2).abs()))
        .context("nothing bounced that could be drawn; raise --seconds")?;
    let start = bounce - LEAD;
    let truth = |time| anyhow::Ok(trace.truth.at(time).context("the true path is too short to draw")?.0);

    // The wall is turned to the bottom, with the entity going to the right.
    let (wall, chord) = (truth(bounce)?, truth(bounce + 0.1)? - truth(bounce - 0.1)?);
    let inward = truth(bounce + 0.1)? + truth(bounce - 0.1)? - 2.0 * wall;
    let [along, away] = if inward.x.abs() > inward.z.abs() { [Vec2::Y, Vec2::X] } else { [Vec2::X, Vec2::Y] };
    let [along, away] = [along * along.dot(chord.xz()).signum(), away * away.dot(inward.xz()).signum()];
    let place = |time: f64, position: Vec3| {
        let offset = (position - wall).xz() * PIXELS_A_METRE;
        let y = 0.82 * PANEL.y - offset.dot(away);
        let xs = [0.45 * PANEL.x + offset.dot(along), ((time - start) / SPAN) as f32 * PANEL.x];
        [0, 1].map(|panel| CORNERS[panel] + Vec2::new(xs[panel], y))
    };
    let frames = || trace.frames.iter().filter(|shown| (start..start + SPAN).contains(&shown.now));
    let shown: Vec<_> = frames().map(|shown| place(shown.now, shown.position)).collect();
    // From above, the line also reaches back to what the first frames show.
    let times = (-9..=30).map(|step| start + SPAN * f64::from(step) / 30.0);
    let line = times.map(|time| Ok(place(time, truth(time)?))).collect::<Result<Vec<_>>>()?;

    let captions = ["Seen from above (the bar is 1 m)", "Distance from the wall over one second"];
    let panels = [0, 1].map(|panel| {
        let (corner, caption) = (CORNERS[panel], captions[panel]);
        let inside = |points: &[[Vec2; 2]]| {
            let points = points.iter().map(|point| point[panel]);
            let points = points.filter(|point| point.distance(point.clamp(corner, corner + PANEL)) < 0.5);
            points.map(|point| format!("{:.1} {:.1}", point.x, point.y)).collect::<Vec<_>>()
        };
        let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (corner, PANEL);
        format!(
            r##"<text x="{x}" y="{}">{caption}</text>
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="none" stroke="#ccc"/>
<path {TRUE_STYLE} d="M{}"/>
<path {SHOWN_STYLE} d="M{}h.1"/>
"##,
            y - 7.0,
            inside(&line).join("L"),
            inside(&shown).join("h.1M"),
        )
    });
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="292" viewBox="0 0 720 292" font-family="sans-serif" font-size="13">
<title>The true and the shown path of an entity that bounces off a wall, in the {mode} mode</title>
<rect width="720" height="292" fill="#fff"/>
<text x="14" y="24" font-size="16" font-weight="bold">{mode}</text>
<path {TRUE_STYLE} d="M366 20h26M24 264v4h{PIXELS_A_METRE}v-4"/><text x="398" y="24">true</text>
<path {SHOWN_STYLE} d="M456 20h.1m8 0h.1m8 0h.1m8 0h.1"/><text x="490" y="24">shown, one dot a frame</text>
{}</svg>
"##,
        panels.concat()
    ))
}
