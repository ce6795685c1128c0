//! The table and the chart.

use crate::measure::Row;
use crate::workloads::{Kind, TENFOLD, Workload};

/// The contender that is ours with `run_small`.
pub const SMALL: &str = "ours, small";

pub const HEADING: &str = "\
| workload | contender | file, ms | pipe, ms | peak, MiB | ÷ ours, file / pipe | ÷ small, file / pipe | ÷ floor, file / pipe |
| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |";

/// The first row is ours, and the second the floor's.
pub fn table(workload: &str, rows: &[Row]) -> String {
    let line = |row: &Row| {
        let [file, pipe] = row.milliseconds;
        let ratios = |base: &Row| format!("{:.2} / {:.2}", file / base.milliseconds[0], pipe / base.milliseconds[1]);
        let peak = row.peak_bytes as f64 / f64::from(1 << 20);
        format!(
            "| {workload} | {} | {file:.2} | {pipe:.2} | {peak:.1} | {} | {} | {} |\n",
            row.name,
            ratios(&rows[0]),
            rows.iter().find(|row| row.name == SMALL).map_or_else(|| "-".into(), ratios),
            ratios(&rows[1])
        )
    };
    rows.iter().map(line).collect()
}

/// What ten times the input costs.
pub fn growth(results: &[(&Workload, Vec<Row>)]) -> String {
    let line = |(large, rows): &(&Workload, Vec<Row>)| {
        let name = large.name.strip_suffix(TENFOLD)?;
        let (_, base) = results.iter().find(|(workload, _)| workload.name == name)?;
        Some(format!(
            "\n{name}: ten times the input takes {:.1} times as long.\n",
            rows[0].milliseconds[0] / base[0].milliseconds[0]
        ))
    };
    results.iter().filter_map(line).collect()
}

/// Bars of each contender's time from a file, scaled within each IO workload.
pub fn chart(results: &[(&Workload, Vec<Row>)]) -> String {
    let (mut body, mut y) =
        (String::from("<text x='12' y='22'>Median processor time from a file; shorter is faster</text>\n"), 30);
    for (workload, rows) in results.iter().filter(|(workload, _)| matches!(workload.kind, Kind::Io(_))) {
        y += 24;
        body += &format!("<text x='12' y='{y}' font-weight='bold'>{}</text>\n", workload.name);
        let slowest = rows.iter().map(|row| row.milliseconds[0]).fold(0.0, f64::max);
        for (index, Row { name, milliseconds: [time, _], .. }) in rows.iter().enumerate() {
            y += 20;
            let (name, width) = (name.replace('&', "&amp;").replace('<', "&lt;"), time / slowest * 440.0);
            let colour = if index == 0 { "#c2410c" } else { "#94a3b8" };
            body += &format!(
                "<text x='92' y='{y}' text-anchor='end'>{name}</text>\
                 <rect x='100' y='{}' width='{width:.0}' height='15' fill='{colour}'/>\
                 <text x='{:.0}' y='{y}'>{time:.1} ms</text>\n",
                y - 12,
                width + 106.0
            );
        }
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='630' height='{}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{body}</svg>\n",
        y + 16
    )
}
