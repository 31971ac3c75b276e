//! Line plots side by side, as SVG.

const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 260.0;
const MARGIN: f64 = 50.0;

pub struct Axis {
    pub label: &'static str,
    /// From the least value to the greatest.
    pub ticks: Vec<(f64, String)>,
}

pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub points: Vec<(f64, f64)>,
    pub diagonal: bool,
}

impl Axis {
    /// From 0 to `most` in four steps.
    pub fn even(label: &'static str, most: f64) -> Axis {
        Axis {
            label,
            ticks: (0..=4)
                .map(|step| most * f64::from(step) / 4.0)
                .map(|value| (value, value.to_string()))
                .collect(),
        }
    }

    fn share(&self, value: f64) -> f64 {
        let (least, greatest) = (self.ticks[0].0, self.ticks[self.ticks.len() - 1].0);
        (value - least) / (greatest - least)
    }
}

impl Plot {
    fn draw(&self) -> String {
        let (left, right, top, bottom) = (MARGIN, WIDTH - 20.0, 15.0, HEIGHT - MARGIN);
        let x = |value| left + self.x.share(value) * (right - left);
        let y = |value| bottom - self.y.share(value) * (bottom - top);
        let text = |x: f64, y: f64, anchor: &str, words: &str| {
            format!("<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}'>{words}</text>\n")
        };
        let mut svg = text((left + right) / 2.0, HEIGHT - 12.0, "middle", self.x.label);
        svg += &format!(
            "<g transform='rotate(-90)'>{}</g>\n",
            text(-(top + bottom) / 2.0, 16.0, "middle", self.y.label)
        );
        for (value, label) in &self.x.ticks {
            svg += &text(x(*value), bottom + 18.0, "middle", label);
        }
        for (value, label) in &self.y.ticks {
            svg += &format!("<path d='M{left} {:.1}H{right}' stroke='#ddd'/>\n", y(*value));
            svg += &text(left - 6.0, y(*value) + 4.0, "end", label);
        }
        if self.diagonal {
            svg +=
                &format!("<path d='M{left} {bottom}L{right} {top}' stroke='#888' stroke-dasharray='4'/>\n");
        }
        let points: Vec<String> =
            self.points.iter().map(|(across, up)| format!("{:.1},{:.1}", x(*across), y(*up))).collect();
        svg + &format!(
            "<polyline points='{}' fill='none' stroke='#1f5fbf' stroke-width='2' marker-start='url(#dot)' marker-mid='url(#dot)' marker-end='url(#dot)'/>\n",
            points.join(" ")
        )
    }
}

pub fn svg(plots: &[Plot]) -> String {
    let width = WIDTH * plots.len() as f64;
    let placed = plots.iter().enumerate().map(|(index, plot)| {
        format!("<g transform='translate({})'>\n{}</g>\n", WIDTH * index as f64, plot.draw())
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{HEIGHT}' font-family='sans-serif' font-size='12'>\n\
         <marker id='dot' markerWidth='4' markerHeight='4' refX='2' refY='2'><circle cx='2' cy='2' r='1.7' fill='#1f5fbf'/></marker>\n\
         <rect width='100%' height='100%' fill='white'/>\n{}</svg>\n",
        placed.collect::<String>()
    )
}
