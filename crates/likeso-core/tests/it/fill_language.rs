//! Each part of the language is learned from a few examples, and gets the other rows right.

use crate::support::{Table, cells};

/// How many rows are examples, and the rows.
type Case = (usize, &'static [&'static str]);

fn check(cases: &[Case]) {
    let mut failures = Vec::new();
    for (shown, lines) in cases {
        let table = Table::new(*shown, lines);
        let rule = match table.learn() {
            Ok(learned) => learned.rule,
            Err(error) => {
                failures.push(format!("{}: {error}", lines[0]));
                continue;
            }
        };
        let wrong = table.rows.iter().find(|row| rule.apply(&cells(row)).as_ref() != Some(&row.output));
        failures.extend(
            wrong.map(|row| {
                format!("{:?} gave {:?} by {}", row.inputs, rule.apply(&cells(row)), rule.english())
            }),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn parts_and_constants() {
    check(&[
        (1, &["Ada Lovelace → Lovelace, A.", "Grace Hopper → Hopper, G.", "Émile Borel → Borel, É.", " → "]),
        (1, &["Ada Lovelace → A. Lovelace", "E\u{301}mile Borel → E\u{301}. Borel", "Ян Чех → Я. Чех"]),
        (1, &["ada ¦ example.org → ada@example.org", "grace ¦ example.net → grace@example.net"]),
        (1, &["lamp (brass) 4 → brass", "old desk (dark oak) 12 → dark oak", "rug (wool) 1 → wool"]),
        (1, &["a/b/notes.txt → notes.txt", "src/main.rs → main.rs", "x/y/z/long name.md → long name.md"]),
        (2, &["id=7; size=M → M", "size=XL; id=9 → XL", "id=12; tag=a; size=S; n=1 → S"]),
        (1, &["5550134872 → (555) 013-4872", "2125550178 → (212) 555-0178", "6465550112 → (646) 555-0112"]),
    ]);
}

#[test]
fn changes_to_text() {
    check(&[
        (1, &["straße am see → STRASSE AM SEE", "île → ÎLE", "rue du bac → RUE DU BAC"]),
        (1, &["NORTH HARBOUR → North Harbour", "O'NEILL PARK → O'Neill Park", "KING'S LYNN → King's Lynn"]),
        (1, &["max_open_files → maxOpenFiles", "user_id → userId", "name → name"]),
        (1, &["parseHttpReply → parse_http_reply", "toJSON → to_json", "size → size"]),
        (1, &["a  b   c → a b c", "one    two → one two", "w x  y  z → w x y z"]),
        (1, &["crème brûlée → creme brulee", "smørrebrød → smorrebrod", "añejo → anejo"]),
        (1, &["a-b-c-d → a_b_c_d", "left-right → left_right", "x-1-y → x_1_y"]),
        (2, &["ab → ****ab", "wxyz → **wxyz", "q → *****q"]),
        (3, &["otter → 5", "ox → 2", "giraffe → 7", "e\u{301}lan → 4"]),
        (2, &["docs → docs/", "a/b/ → a/b/", "target → target/", "src/ → src/", "x/y → x/y/"]),
    ]);
}

#[test]
fn codes_are_regrouped_however_they_were_punctuated() {
    check(&[
        (
            1,
            &["(212) 555-0178 → 212.555.0178", "6465550112 → 646.555.0112", "+1 303 555 0140 → 303.555.0140"],
        ),
        (1, &["0a:1b:2c:3d:4e:5f → 0A1B.2C3D.4E5F", "AA-BB-CC-00-11-22 → AABB.CC00.1122"]),
        (
            2,
            &[
                "(212) 555-0178 → +12125550178",
                "1-303-555-0140 → +13035550140",
                "646.555.0112 → +16465550112",
            ],
        ),
    ]);
}

#[test]
fn hosts_codes_and_companies() {
    check(&[
        (
            2,
            &[
                "https://www.example.org/a → example.org",
                "http://shop.example.net?q=1 → shop.example.net",
                "https://docs.example.org:8080/x → docs.example.org",
                "www.example.com → example.com",
            ],
        ),
        (2, &["sent K7P2X today → K7P2X", "parcel (9ZZ41B) late → 9ZZ41B", "ref: A1B2C3, paid → A1B2C3"]),
        (
            2,
            &[
                "Kite Works GmbH → Kite Works",
                "Oak & Ash, Inc. → Oak & Ash",
                "Fern Press → Fern Press",
                "Tern S.A. → Tern",
            ],
        ),
        (2, &["a=1&size=XL → XL", "size=M&b=2 → M", "c=3&size=2 L&d=4 → 2 L", "size=S → S"]),
    ]);
}

#[test]
fn escapes_markup_and_umlauts() {
    check(&[
        (1, &["caf%C3%A9%20noir → café noir", "a%2Fb → a/b", "100% → 100%"]),
        (
            2,
            &["salt &amp; lime → salt & lime", "1 &lt; 2 → 1 < 2", "caf&#233; &#x41; &what; → café A &what;"],
        ),
        (
            1,
            &[
                "<p>a <b>red</b> lamp</p> → a red lamp",
                "<i>old</i> oak desk → old oak desk",
                "plain rug → plain rug",
            ],
        ),
        (1, &["Müller → mueller", "Größe → groesse", "Ärmel → aermel"]),
        (1, &["docs\\old files\\a b → docs/old%20files/a%20b", "x y\\z → x%20y/z", "one\\two → one/two"]),
        (
            2,
            &["/users/90/items/7 → /users/:id/items/:id", "/ping → /ping", "/carts/411/pay → /carts/:id/pay"],
        ),
    ]);
}

#[test]
fn blank_columns_take_their_separators_with_them() {
    check(&[
        (
            1,
            &[
                "4 Mill Lane ¦ Flat 2 ¦ Leeds → 4 Mill Lane, Flat 2, Leeds",
                "9 Elm Road ¦  ¦ York → 9 Elm Road, York",
            ],
        ),
        (1, &["Ada ¦  ¦ Byron → Ada Byron", "Alan ¦ Mathison ¦ Turing → Alan Mathison Turing"]),
        (1, &["lamp ¦ brass → lamp (brass)", "rug ¦  → rug", "desk ¦ oak → desk (oak)"]),
        (
            2,
            &[
                "555-0101 ¦ 555-0177 → 555-0101",
                " ¦ 555-0142 → 555-0142",
                "555-0113 ¦  → 555-0113",
                " ¦ 555-0190 → 555-0190",
            ],
        ),
    ]);
}

#[test]
fn units_and_longer_reckonings() {
    check(&[
        (1, &["2.5 kg → 2500", "480g → 480", "1 KG → 1000", "750 g → 750"]),
        (1, &["1h 30m → 90", "45m → 45", "2 hours → 120", "10h 15m → 615"]),
        (1, &["5'11\" → 71", "6 ft → 72", "4 ft 10 in → 58"]),
        (2, &["68 → 20.0", "33 → 0.6", "212 → 100.0", "0 → -17.8"]),
        (2, &["150 → 68.04", "12 → 5.44", "201 → 91.17"]),
        (1, &["7:45 → 7.75", "8:30 → 8.50", "0:15 → 0.25"]),
        (2, &["10 ¦ 2.50 ¦ 20% → 30.00", "3 ¦ 4.10 ¦ 10% → 13.53", "2 ¦ 5.00 ¦ 25% → 12.50"]),
        (2, &["11 ¦ 24 ¦ 37 → 72", "105 ¦ 8 ¦ 60 → 173", "3 ¦ 40 ¦ 9 → 52"]),
        (1, &["202208 → Aug 2022", "202401 → Jan 2024", "199912 → Dec 1999"]),
    ]);
}

#[test]
fn pieces_are_treated_alike_and_yes_has_many_spellings() {
    check(&[
        (2, &["a ¦ 24 ¦ 5 → a-24-05", "n ¦ 8 ¦ 15 → n-08-15", "x ¦ 3 ¦ 6 → x-03-06"]),
        (2, &["y → Yes", "FALSE → No", "true → Yes", "N → No", "1 → Yes", "no → No", "y → Yes"]),
    ]);
}

#[test]
fn lists() {
    check(&[
        (1, &["Portable Network Graphics → PNG", "Random Access → RA", "As Soon As Possible → ASAP"]),
        (1, &["a1b2c3d4 → a1:b2:c3:d4", "00ff → 00:ff", "0123456789ab → 01:23:45:67:89:ab"]),
        (1, &["ash#elm#oak → [ash, elm, oak]", "fir → [fir]", "a#b#c#d → [a, b, c, d]"]),
        (1, &["www.example.org → org.example.www", "a.b.example.net → net.example.b.a"]),
        (2, &["pear, fig, lime → fig, lime, pear", "b, d, a, c → a, b, c, d", "y, x → x, y"]),
        (2, &["x1 and 22 or 333 → 1+22+333", "no 5 but 67 → 5+67", "8 9 10 11 → 8+9+10+11"]),
    ]);
}

#[test]
fn dates_and_times() {
    check(&[
        (
            1,
            &[
                "March 5, 2021 → 2021-03-05",
                "7 Nov 1999 → 1999-11-07",
                "12/25/03 → 2003-12-25",
                "3 févr. 2020 → 2020-02-03",
            ],
        ),
        (
            1,
            &[
                "paid 06/06/2022 late → 2022-06-06",
                "due 09/10/2022 → 2022-10-09",
                "on 14/10/2022 → 2022-10-14",
            ],
        ),
        (1, &["2021 ¦ 3 ¦ 5 → Friday", "1999 ¦ 11 ¦ 7 → Sunday", "2024 ¦ 2 ¦ 29 → Thursday"]),
        (
            1,
            &["2021-08-02 → 2nd August, Q3", "2021-03-23 → 23rd March, Q1", "2020-12-11 → 11th December, Q4"],
        ),
        (1, &["2021-10-05 → 5. Oktober 2021", "2021-12-04 → 4. Dezember 2021"]),
        (2, &["2021-03-05 → 2021-W09", "2021-01-02 → 2020-W53", "2024-12-30 → 2025-W01"]),
        (1, &["2021-03-05 → 064", "2020-12-31 → 366"]),
        (1, &["1700000000 → 2023-11-14 22:13", "1000000000 → 2001-09-09 01:46"]),
        (1, &["19:05 → 7:05 PM", "00:30 → 12:30 AM", "12:00 → 12:00 PM"]),
        (1, &["19:05 → 6PM-8PM", "23:59 → 10PM-12AM", "08:00 → 8AM-10AM"]),
        (2, &["10:38 → 10:45", "14:20 → 14:15", "15:53 → 16:00"]),
        (2, &["2021-03-05 → 2021-04-04", "2021-02-10 → 2021-03-12", "2020-12-15 → 2021-01-14"]),
        (
            2,
            &[
                "2021-03-05 ¦ 2021-04-19 → 45",
                "2020-02-20 ¦ 2020-03-03 → 12",
                "2020-01-01 ¦ 2021-01-01 → 366",
            ],
        ),
    ]);
}

#[test]
fn numbers() {
    check(&[
        (1, &["-$1,204.55 → -1204.55", "$88.15 → 88.15", "$2,000,300.75 → 2000300.75"]),
        (1, &["1.204,55 → 1204.55", "88,15 → 88.15", "-2.000.300,75 → -2000300.75"]),
        (1, &["2.6749 → 2.67", "2.675 → 2.68", "-1.005 → -1.01"]),
        (2, &["1.5e3 → 1500", "2E-2 → 0.02", "7e0 → 7"]),
        (2, &["1.5K → 1500", "2M → 2000000", "3.25B → 3250000000", "12 → 12"]),
        (1, &["12345678 → 1,23,45,678", "123456 → 1,23,456", "999 → 999"]),
        (2, &["61 → 75", "103 → 125", "26 → 50"]),
        (1, &["0.125 → 12.5%", "0.034 → 3.4%"]),
        (1, &["42 → 00042", "1234 → 01234", "7 → 00007"]),
        (1, &["37 → 30-39", "5 → 0-9", "120 → 120-129"]),
        (2, &["p 14 → p 50", "p 7 → p 43", "p 250 → p 286"]),
        (1, &["12.5 ¦ 31 → 387.5", "1.5 ¦ 3 → 4.5"]),
        (2, &["1815-1852 → 37", "1906-1992 → 86", "1912-1954 → 42"]),
    ]);
}

#[test]
fn branches_and_arguments() {
    check(&[
        (2, &["M → 0", "F → 1", "f → 1", "M → 0", "F → 1"]),
        (2, &["lamp (brass) → brass", "desk → none", "rug (wool) → wool", "old chair → none"]),
        (2, &["-4.50 → (4.50)", "7.25 → 7.25", "-12.00 → (12.00)", "3.10 → 3.10"]),
        (
            3,
            &[
                "a@example.org → true",
                "nobody → false",
                "bo@example.net → true",
                "x y → false",
                "c@example.com → true",
            ],
        ),
        (2, &["elephant ¦ 3 → ele", "giraffe ¦ 5 → giraf", "otter ¦ 1 → o"]),
        (
            2,
            &[
                "red fox den ¦ fox → den",
                "a very tall oak tree ¦ tall → oak tree",
                "up and away ¦ up → and away",
            ],
        ),
        (1, &["5 Mar 2021 → 2021-03-05", "2020-01-31 → 2020-01-31", "17 Jun 2019 → 2019-06-17"]),
    ]);
}
