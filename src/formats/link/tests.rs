use std::io::Read;

use base64::Engine;

use super::*;
use crate::model::pattern::Point;

const PAGE: &str = "https://example.org/life/";

fn open(text: &str) -> Result<(Document, Showing), LinkError> {
    let link = Link::parse(&Link::find(text).expect("it is a link"))?;
    Ok((link.read(Reader::default().keep_states(true))?.document, link.showing))
}

fn refusal(fragment: &str) -> String {
    Link::parse(fragment).and_then(|link| link.read(Reader::default())).unwrap_err().to_string()
}

fn showing() -> Showing {
    let view = Some(Viewpoint { centre: (-3, 1 << 40), pixels_per_cell: 0.25 });
    Showing { generation: Some(1 << 70), view, has_lens: true, ..Showing::default() }
}

fn gun() -> (Document, String) {
    let gun = Document { facts: Default::default(), ..Document::built_in("gosper-glider-gun").unwrap() };
    let address = Link::to(&gun, showing()).unwrap().address(PAGE);
    (gun, address)
}

#[test]
fn every_built_in_pattern_comes_back_from_its_link() {
    for entry in library::entries() {
        let (document, found) = open(&Link::to(&entry.document, showing()).unwrap().address(PAGE)).unwrap();
        assert_eq!(
            (document.moment(), document.name, found),
            (entry.document.moment(), entry.document.name.clone(), showing())
        );
    }
}

#[test]
fn a_link_of_version_1_still_opens() {
    let (document, showing) = open(include_str!("../../../tests/fixtures/link-v1.txt")).unwrap();
    assert_eq!((document.name.as_deref(), document.generation), (Some("A marked glider"), 3));
    assert_eq!(
        (document.rule.to_string(), document.pattern.state(Point::new(-4, 7))),
        ("LifeHistory".into(), 3)
    );
    let view = Some(Viewpoint { centre: (-4, 8), pixels_per_cell: 24.0 });
    assert_eq!(showing, Showing { generation: Some(11), view, has_lens: true, ..Showing::default() });
}

#[test]
fn only_a_link_that_needs_version_2_is_made_as_that() {
    for (rule, version) in
        [("R2,C2,S3,B0:T9", 2), ("R1,C2,S3,B0:T9", 2), ("R2,C2,S3,B0,Uninverted:T9", 1), ("B0/S3", 1)]
    {
        let document = Document { rule: rule.parse().unwrap(), ..Document::built_in("glider").unwrap() };
        let address = Link::to(&document, Showing::default()).unwrap().address(PAGE);
        assert!(address.contains(&format!("#v={version}&")), "{address}");
        assert_eq!(open(&address).unwrap().0.moment(), document.moment());
    }
}

#[test]
fn a_name_or_a_code_will_do() {
    let population = |fragment: &str| open(&format!("{PAGE}#{fragment}")).unwrap().0.pattern.population();
    assert_eq!(
        ["acorn", "Gosper%20glider%20gun", "xq4_153", "lens&pattern=block"].map(population),
        [7, 36, 5, 4]
    );
    let (document, showing) = open(&format!("{PAGE}#glider&rule=B36/S23:T8+1,8&generation=2^4&run")).unwrap();
    assert_eq!(
        (document.rule.to_string(), showing.generation, showing.is_running),
        ("B36/S23:T8+1,8".into(), Some(16), true)
    );
}

#[test]
fn a_link_survives_mail_and_forums() {
    let (gun, address) = gun();
    let lines: Vec<_> = address.as_bytes().chunks(60).map(|line| str::from_utf8(line).unwrap()).collect();
    let mangled = [
        format!("<{address}>"),
        format!("({address})."),
        format!("\u{feff}  {address}\r\n\r\nEnjoy it, and see you on Monday"),
        lines.join("\r\n"),
        format!("> {}", lines.join("\n> ")),
        address.replace('&', "&amp;"),
        address.replace(',', "%2C"),
    ];
    for text in mangled {
        assert_eq!(
            open(&text).map(|(document, found)| (document.moment(), found)),
            Ok((gun.moment(), showing())),
            "{text}"
        );
    }
}

#[test]
fn other_text_is_no_link() {
    let (_, address) = gun();
    let commented = format!("#C {address}\nx = 1, y = 1\no!");
    for text in [
        "#C v=1\no!",
        "https://example.org/wiki/Glider#Gallery",
        "https://example.org/#glider\n3o!",
        &commented,
    ] {
        assert_eq!(Link::find(text), None, "{text}");
    }
}

#[test]
fn a_link_that_is_cut_anywhere_is_refused() {
    let (_, address) = gun();
    let fragment = address.split_once('#').unwrap().1;
    for end in 0..fragment.len() {
        assert!(
            Link::parse(&fragment[..end]).and_then(|link| link.read(Reader::default())).is_err(),
            "{end}"
        );
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let cases = [
        ("v=4&shape=round", "from a newer Vivify"),
        ("glidr", "did you mean glider?"),
        ("glider&block", "more than one pattern"),
        ("glider&gen=4", "a part called “gen”"),
        ("glider&view=0,0,NaN", "a number above 0"),
        ("glider&lens=maybe", "only 1 or 0"),
        ("glider&rule=../../secret", "its “rule” can't be used"),
        ("pattern=/etc/hosts", "no built-in pattern"),
    ];
    for (fragment, cause) in cases {
        assert!(refusal(fragment).contains(cause), "{fragment}: {}", refusal(fragment));
    }
}

#[test]
fn limits_hold_both_ways() {
    let mut bomb = Vec::new();
    let blanks = std::io::repeat(b' ').take(9 << 20);
    flate2::read::ZlibEncoder::new(blanks, flate2::Compression::fast()).read_to_end(&mut bomb).unwrap();
    assert!(
        refusal(&format!("cells={}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(bomb))).contains("8 MiB")
    );
    assert!(refusal(&"x".repeat(500_001)).contains("500,000 characters"));

    let mut random = fastrand::Rng::with_seed(1);
    let noise = (0..1 << 22).filter(|_| random.bool()).map(|at| Point::new(at & 2047, at >> 11)).collect();
    assert_eq!(
        Link::to(&Document { pattern: noise, ..Document::default() }, showing()),
        Err(LinkError::TooLargeToMake)
    );
}

#[test]
fn an_address_stays_text_in_html() {
    let html = Link::parse("glider").unwrap().as_html("https://example.org/\"><script>'");
    assert_eq!(
        (html.matches('<').count(), html.matches('"').count(), html.contains('\'')),
        (4, 4, false),
        "{html}"
    );
}

#[test]
fn a_link_of_version_3_still_opens() {
    let fragment = Link::find(include_str!("../../../tests/fixtures/link-v3.txt")).unwrap();
    let link = Link::parse(&fragment).unwrap();
    let candidates = Some([vec![(0, -1), (0, 1)], vec![(1, 0), (-1, 0)]]);
    assert_eq!(link.lens_place, Some(LensPlace { stage: 6, entries_done: 1, candidates }));
    assert_eq!((link.showing.span, link.showing.has_kruse_names), (Some([7, 7]), Some(true)));
    let loaded = link.read(Reader::default()).unwrap();
    assert_eq!(loaded.listed.unwrap()[..], [Point::new(1, 0), Point::new(-1, 0), Point::new(0, 0)]);
    assert_eq!(Link::parse(&Link::find(&link.address(PAGE)).unwrap()), Ok(link));
}

#[test]
fn the_lenss_fields_are_refused_by_name() {
    let too_many = format!("couldlive={}", "1,1,".repeat(LensPlace::MOST_CANDIDATES + 1));
    for field in ["step=Kill", "step=Die,x", "span=0,4", "span=9", "lines=1,2,3", "coulddie=a,b", &too_many] {
        let key = field.split('=').next().unwrap();
        assert!(
            refusal(&format!("glider&{field}")).starts_with(&format!("its “{key}” can't be used")),
            "{key}"
        );
    }
}

#[test]
fn html_loads_the_player_from_the_pages_folder() {
    let link = Link::to(&Document::built_in("glider").unwrap(), Showing::default()).unwrap();
    for page in ["https://example.org/life", PAGE, "https://example.org/life/index.html?a=b/c"] {
        assert!(
            link.as_html(page).starts_with(r#"<script src="https://example.org/life/vivify-player.js">"#)
        );
    }
}
