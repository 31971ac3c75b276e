use std::io::{Cursor, Read, Write};
use std::process::Command;

use rust_xlsxwriter::{Chart, ChartType, Formula, Workbook};
use zip::{ZipArchive, ZipWriter};

use crate::fill::with_rule;
use crate::sandbox::Sandbox;

/// Every sheet as UTF-8 CSV, with cells as they show.
const AS_SHOWN: &str = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1";

/// Has LibreOffice open files and save them in another format. False if it is not installed.
fn libreoffice(sandbox: &Sandbox, format: &str, files: &[&str]) -> bool {
    let profile = format!("-env:UserInstallation=file://{}", sandbox.path("profile").display());
    let mut command = Command::new("soffice");
    command.args([&profile, "--headless", "--convert-to", format]).args(files).current_dir(sandbox.path(""));
    let Ok(output) = command.output() else {
        assert!(std::env::var_os("CI").is_none(), "CI must have LibreOffice");
        eprintln!("skipped: LibreOffice (soffice) is not installed");
        return false;
    };
    assert!(output.status.success(), "{output:?}");
    true
}

fn parts(sandbox: &Sandbox, name: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
    let mut zip = ZipArchive::new(std::fs::File::open(sandbox.path(name)).unwrap()).unwrap();
    let count = zip.len();
    let part = |index| {
        let (mut part, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(part).collect()
}

#[test]
fn libreoffice_saves_a_workbook_and_opens_the_filled_one() {
    let sandbox = Sandbox::with("book.fods", include_str!("workbook.fods"));
    if !libreoffice(&sandbox, "xlsx", &["book.fods"]) {
        return;
    }
    sandbox.run(&["fill", "book.xlsx"]).fails(2, &["\"Sums & notes\", \"Places\"", "--sheet"]);
    let table = "zip,share,day,id,label\n\
        00501,12.5%,14.03.2024,4006381333931,=00501 <14.03.2024>\n\
        90210,50.0%,01.12.2023,4006381333948,=90210 <01.12.2023>\n\
        ,,,,\n\
        02134,3.3%,29.02.2024,4006381333955,=02134 <29.02.2024>\n\
        10001,100.0%,04.07.2022,4006381333962,=10001 <04.07.2022>\n";
    assert_eq!(sandbox.run(&["fill", "book.xlsx", "--sheet", "2", "--to", "csv"]).ok(), table);
    sandbox.run(&["fill", "book.xlsx", "-c", "label", "-o", "filled.xlsx", "--save", "rule.json"]).ok();
    sandbox.write("odd.csv", "zip,day\nN1 9GU,01.01.2020\n");
    sandbox.run(&["apply", "rule.json", "odd.csv", "-o", "new.xlsx", "--highlight"]).ok();
    sandbox
        .run(&[
            "apply",
            "rule.json",
            "book.xlsx",
            "--from",
            "share",
            "--from",
            "day",
            "-c",
            "more",
            "--highlight",
            "-o",
            "wider.xlsx",
        ])
        .ok();

    libreoffice(&sandbox, AS_SHOWN, &["filled.xlsx", "wider.xlsx", "new.xlsx"]);
    assert_eq!(sandbox.read("filled-Places.csv"), format!("\"Places, spring\",,,,\n,,,,\n{table}"));
    assert_eq!(sandbox.read("filled-Sums & notes.csv"), "Labels,4,102846\n");
    assert!(sandbox.read("wider-Places.csv").contains("zip,share,day,id,label,more\n"));
    assert!(sandbox.read("new-Sheet1.csv").starts_with("zip,day,label\nN1 9GU,01.01.2020,"));
    libreoffice(&sandbox, "fods", &["wider.xlsx", "new.xlsx"]);
    let wider = sandbox.read("wider.fods");
    assert!(wider.contains("#ffeb9c") && wider.contains("#00aa55") && wider.contains("of:=SUM("));
    assert!(sandbox.read("new.fods").contains("#ffeb9c"));
}

/// A table that starts at B2, with a chart, and a formula that shows nothing in its last row.
fn workbook() -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_column(1, 1, ["name", "a@b&c_x005F_.test", "d@e.test"]).unwrap();
    sheet.write(1, 2, "last").unwrap().write(3, 2, Formula::new("=\" \"").set_result(" ")).unwrap();
    let mut chart = Chart::new(ChartType::Bar);
    chart.add_series().set_values("Sheet1!$B$3:$B$4");
    sheet.insert_chart(8, 0, &chart).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn only_the_filled_sheet_changes_and_formulas_are_kept() {
    let sandbox = with_rule();
    sandbox.write("a.xlsx", workbook());
    sandbox.run(&["apply", "rule.json", "a.xlsx", "-o", "b.xlsx"]).fails(0, &["a formula was kept"]);
    let (before, after) = (parts(&sandbox, "a.xlsx"), parts(&sandbox, "b.xlsx"));
    assert!(before.keys().eq(after.keys()) && before.contains_key("xl/charts/chart1.xml"));
    let changed: Vec<&String> = before.keys().filter(|name| before[*name] != after[*name]).collect();
    assert_eq!(changed, ["xl/worksheets/sheet1.xml"]);
    assert!(String::from_utf8_lossy(&after["xl/worksheets/sheet1.xml"]).contains("<f>"));
    let cells =
        likeso::table::Table::open(&sandbox.path("b.xlsx"), &Default::default()).unwrap().read_all().unwrap();
    assert_eq!(cells[0], ["a@b&c_x005F_.test", "b&c_x005F_.test"]);
}

#[test]
fn a_signed_workbook_is_not_overwritten() {
    let mut zip = ZipWriter::new_append(Cursor::new(workbook())).unwrap();
    zip.start_file("_xmlsignatures/origin.sigs", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"").unwrap();
    let (sandbox, signed) = (with_rule(), zip.finish().unwrap().into_inner());
    sandbox.write("a.xlsx", &signed);
    sandbox.run(&["apply", "rule.json", "a.xlsx", "--in-place"]).fails(2, &["signature", "-o"]);
    assert_eq!(std::fs::read(sandbox.path("a.xlsx")).unwrap(), signed);
}
