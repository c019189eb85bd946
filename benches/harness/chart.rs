//! Draws each program's speed against ocamlopt as a bar chart in SVG.

use crate::speed::{self, RATIO_CAP, Timing};

const ROW_HEIGHT: usize = 17;
const LABEL_WIDTH: f64 = 110.0;
/// The length of a bar that is level with ocamlopt.
const UNIT: f64 = 70.0;
const WIDTH: f64 = LABEL_WIDTH + UNIT * RATIO_CAP + 60.0;

const STYLE: &str = "text { font: 12px sans-serif; fill: #1f2328 } .heading { font-weight: bold } \
    .name { text-anchor: end } .mlc { fill: #2f81f7 } .c { fill: #d1242f } line { stroke: #1f2328 }";

/// There is no chart without ocamlopt.
pub fn draw(timings: &[Timing]) -> Option<String> {
    let mut rows = vec![
        r#"<text x="8" y="12">Speed as a multiple of ocamlopt's (the black line). <tspan class="mlc">Bars: mlc.</tspan>
<tspan class="c">Dots: the fastest of gcc and clang.</tspan></text>"#
            .to_owned(),
    ];
    for group in speed::groups(timings) {
        let (name, mean) =
            (&group[0].program.group, speed::capped_mean(group, Timing::against_ocamlopt)?);
        rows.push(String::new());
        rows.push(format!(
            r#"<text class="heading" x="8" y="12">{name}: geometric mean {mean:.2}x</text>"#
        ));
        rows.extend(group.iter().filter_map(bar));
    }
    let height = (rows.len() + 1) * ROW_HEIGHT;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}">
<style>{STYLE}</style>
<rect width="100%" height="100%" fill="white"/>
"#
    );
    for (index, row) in rows.iter().enumerate() {
        svg += &format!("<g transform=\"translate(0 {})\">{row}</g>\n", 8 + index * ROW_HEIGHT);
    }
    Some(svg + "</svg>\n")
}

fn bar(timing: &Timing) -> Option<String> {
    let position = |ratio: f64| (LABEL_WIDTH + UNIT * ratio.min(RATIO_CAP)).round();
    let ratio = timing.against_ocamlopt()?;
    let (name, end, level) = (&timing.program.name, position(ratio), position(1.0));
    let c = timing.against_c().map(|against_c| position(ratio / against_c));
    let dot =
        c.map(|x| format!(r#"<circle class="c" cx="{x}" cy="8" r="4"/>"#)).unwrap_or_default();
    let (name_x, length, figure_x) =
        (LABEL_WIDTH - 6.0, end - LABEL_WIDTH, end.max(c.unwrap_or(level)) + 8.0);
    Some(format!(
        r#"<text class="name" x="{name_x}" y="12">{name}</text>
<rect class="mlc" x="{LABEL_WIDTH}" y="2" width="{length}" height="12"/>
<line x1="{level}" x2="{level}" y2="{ROW_HEIGHT}"/>{dot}<text x="{figure_x}" y="12">{ratio:.1}x</text>"#
    ))
}
