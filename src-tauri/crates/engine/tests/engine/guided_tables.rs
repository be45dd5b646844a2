use std::fs;

use crate::desk::{Desk, guided, put};

const TRIPS: &str = "Trips\nDay,Driver no,Depot,Miles,Billed\n2030-03-04,D1,Hull North,10.5,yes\n2030-03-09,D2,Derby,20,no\n\
    2030-04-01,D1,Derby,40,yes\n2030-04-11,D3,Hull North,80,yes\n2030-04-12,D1,Hull North,160,no\nTotal,,,310.5,\n";
const DRIVERS: &str = "Driver no,Name,Shift\nD1,Kit Moss,early\nD2,Kit Lane,late\nD3,Ola Reyes,late\n";

async fn desk() -> Desk {
    let desk = guided().await;
    put(desk.work("trips.csv"), TRIPS);
    put(desk.work("drivers.csv"), DRIVERS);
    desk
}

#[tokio::test]
async fn what_the_request_names_is_used_though_the_model_forgets_it() {
    let mut desk = desk().await;
    let (turn, answer) =
        desk.choosing(None, "miles from derby in April", &["ask", "trips", "SELECT SUM(miles) FROM t"]).await;
    assert_eq!(answer, "Total Miles: 40 (Depot = Derby, April 2030)");
    assert_eq!(desk.trace(&turn).await.tool_calls[0].query.as_ref().unwrap().rows_used, Some(1));
}

#[tokio::test]
async fn an_implied_filter_is_spelt_as_the_table_does_and_a_senseless_one_goes() {
    let mut desk = desk().await;
    let choices = ["ask", "trips", "SELECT SUM(miles) FROM t WHERE depot = 'trips'"];
    assert_eq!(desk.choosing(None, "miles of all trips", &choices).await.1, "Total Miles: 310.50");
    let choices = ["ask", "trips", "SELECT SUM(miles) FROM t WHERE billed = 'pending'", "no"];
    assert_eq!(desk.choosing(None, "miles to invoice", &choices).await.1, "Total Miles: 180 (Billed = no)");
}

#[tokio::test]
async fn a_pronoun_stands_for_what_was_in_the_last_answer() {
    let mut desk = desk().await;
    let (turn, _) = desk.choosing(None, "who is D3", &["ask", "drivers", "SELECT name FROM t"]).await;
    let choices = ["ask", "drivers", "SELECT shift FROM t WHERE name = 'Ola Reyes'"];
    assert_eq!(
        desk.choosing(Some(&turn), "which shift is she on", &choices).await.1,
        "Shift: late (Name = Ola Reyes)"
    );
    assert!(desk.told().last().unwrap().contains("name = 'Ola Reyes'"));
}

#[tokio::test]
async fn follow_ups_change_one_thing_and_keep_the_rest() {
    let mut desk = desk().await;
    let sum = "SELECT SUM(miles) FROM t";
    let (turn, _) = desk.choosing(None, "miles from Derby in March", &["ask", "trips", sum]).await;
    assert_eq!(
        desk.choosing(Some(&turn), "and april?", &[sum]).await.1,
        "Total Miles: 40 (Depot = Derby, April 2030)"
    );
    let (_, answer) = desk.choosing(Some(&turn), "sorry, Hull North", &[sum]).await;
    assert_eq!(answer, "Total Miles: 240 (Depot = Hull North, April 2030)");
}

#[tokio::test]
async fn another_table_is_looked_in_and_codes_get_their_names() {
    let mut desk = desk().await;
    let late = ["ask", "trips", "SELECT SUM(miles) FROM t WHERE shift = 'late'"];
    assert_eq!(
        desk.choosing(None, "trips: miles when late", &late).await.1,
        "Total Miles: 100 (Shift = late)"
    );
    let top =
        ["ask", "trips", "SELECT driver_no, SUM(miles) FROM t GROUP BY driver_no ORDER BY 2 DESC LIMIT 1"];
    assert_eq!(desk.choosing(None, "who did most miles", &top).await.1, "Kit Moss, D1. Total Miles: 210.50");
}

#[tokio::test]
async fn a_name_that_fits_two_people_or_none_gives_no_figure() {
    let mut desk = desk().await;
    let choices = ["ask", "drivers", "SELECT shift FROM t WHERE name = 'Kit Moss'"];
    let (turn, answer) = desk.choosing(None, "Kit's shift", &choices).await;
    assert!(answer.starts_with("Which do you mean: Kit Lane or Kit Moss?"), "{answer}");
    assert!(desk.trace(&turn).await.tool_calls.is_empty());

    let choices = ["ask", "trips", "SELECT SUM(miles) FROM t WHERE depot = 'Leith'"];
    assert_eq!(
        desk.choosing(None, "miles from Leith", &choices).await.1,
        "I could not find Leith under Depot in trips.csv."
    );
}

#[tokio::test]
async fn two_things_that_are_compared_are_both_computed() {
    let mut desk = desk().await;
    let choices = ["ask", "trips", "SELECT SUM(miles) FROM t WHERE depot = 'Derby'"];
    let (_, answer) = desk.choosing(None, "more miles: Derby or Hull North?", &choices).await;
    assert!(answer.contains("- Derby: 60\n\nHull North is higher by 190.50."), "{answer}");
    let (_, answer) =
        desk.choosing(None, "3月和4月的 miles 差多少", &["ask", "trips", "SELECT SUM(miles) FROM t"]).await;
    assert!(answer.contains("2030年4月更高，多 249.50"), "{answer}");
}

#[tokio::test]
async fn a_saved_text_has_the_figure_that_was_found_and_no_other() {
    let mut desk = desk().await;
    let sum = "SELECT SUM(miles) FROM t";
    let choices = ["ask", "trips", sum, "Dear Jo. We drove 301.5 miles. Thanks."];
    let (_, answer) = desk.choosing(None, "draft a letter on our miles, save as jo.txt", &choices).await;
    assert_eq!(answer, "Total Miles: 310.50\n\nSaved jo.txt.");
    assert_eq!(fs::read_to_string(desk.work("jo.txt")).unwrap(), "Dear Jo. Thanks.\n\nTotal Miles: 310.50\n");
}

#[tokio::test]
async fn a_value_after_a_negation_is_left_out() {
    let choices = ["ask", "trips", "SELECT SUM(miles) FROM t WHERE depot = 'Derby'"];
    let (_, answer) = desk().await.choosing(None, "miles that weren't from Derby", &choices).await;
    assert_eq!(answer, "Total Miles: 250.50 (Depot ≠ Derby)");
}

#[tokio::test]
async fn a_table_that_the_plan_leaves_out_is_still_queried() {
    let mut desk = desk().await;
    put(desk.work("memo.txt"), "Tyres\nCheck them weekly.");
    let choices = ["summarise", "SELECT SUM(miles) FROM t"];
    let (_, answer) = desk.choosing(None, "sum up the memo and get the miles for Derby", &choices).await;
    assert_eq!(answer, "- Tyres: Check them weekly.\n\nTotal Miles: 60 (Depot = Derby)");
}

#[tokio::test]
async fn yes_and_no_are_matched_without_the_model_however_they_are_spelt() {
    let mut desk = guided().await;
    put(desk.work("vans.csv"), "Van,Washed,Fuel\nA,Done,1\nB,Not so far,2\nC,Not so far,4\n");
    let choices = ["ask", "SELECT SUM(fuel) FROM t WHERE washed = 'no'"];
    assert_eq!(
        desk.choosing(None, "fuel of dirty vans", &choices).await.1,
        "Total Fuel: 6 (Washed = Not so far)"
    );
    assert_eq!(desk.choosing(None, "fuel, dirty or not", &choices).await.1, "Total Fuel: 7");
}

#[tokio::test]
async fn the_steps_of_a_compound_request_are_shown_before_the_first_call() {
    let mut desk = desk().await;
    let choices = ["ask", "trips", "SELECT SUM(miles) FROM t"];
    let (turn, _) = desk.choosing(None, "算出总里程，存到 里程.txt", &choices).await;
    let trace = desk.trace(&turn).await;
    let plan = trace.messages.iter().find(|message| Some(message.id) == trace.tool_calls[0].message_id);
    assert_eq!(plan.unwrap().content, "步骤：\n1. 查询 trips.csv\n2. 保存 里程.txt");
}

#[tokio::test]
async fn columns_that_are_named_for_periods_are_chosen_by_code() {
    let mut desk = guided().await;
    put(desk.work("quota.csv"), "Yard,Q1,Q2,Q3,Bays\nDerby,1,20,300,7\nLeith,4,50,600,9\n");
    assert_eq!(desk.choosing(None, "Leith, april to june", &["ask"]).await.1, "Total Q2: 50 (Yard = Leith)");
    let (_, answer) = desk.choosing(None, "quota for H1", &["ask", "SELECT SUM(q1) FROM t"]).await;
    assert_eq!(answer, "- Total Q1: 5\n- Total Q2: 70\n\nAll together: 75");
    let (_, answer) = desk.choosing(None, "Leith's bays in Q2", &["ask", "SELECT bays FROM t"]).await;
    assert!(answer.contains("Bays: 9"), "{answer}");
}

#[tokio::test]
async fn a_filter_that_no_word_could_imply_goes() {
    let choices = ["ask", "trips", "SELECT COUNT(*) FROM t WHERE billed = 'no'"];
    assert_eq!(desk().await.choosing(None, "total number of trips", &choices).await.1, "Count: 5");
}

#[tokio::test]
async fn a_chinese_colleague_is_known_by_surname() {
    let mut desk = guided().await;
    put(desk.work("司机.csv"), "姓名,车牌\n刘建国,A1\n刘芳,A2\n周明,A3\n");
    let choices = ["ask", "SELECT 车牌 FROM t"];
    assert_eq!(desk.choosing(None, "周师傅开哪辆", &choices).await.1, "车牌: A3（姓名 = 周明）");
    assert!(desk.choosing(None, "老刘开哪辆", &choices).await.1.contains("哪一个"));
}

#[tokio::test]
async fn like_sheets_are_counted_apart_unless_the_request_says_which() {
    let mut desk = guided().await;
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, vans) in [("Running", &["A1", "A2", "A3"][..]), ("Scrapped", &["B1", "B2"])] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, ["Van", "Seats"]).unwrap();
        for (van, row) in vans.iter().zip(1..) {
            sheet.write(row, 0, *van).unwrap().write(row, 1, 3).unwrap();
        }
    }
    put(desk.work("vans.xlsx"), book.save_to_buffer().unwrap());
    let choices = ["ask", "SELECT COUNT(*) FROM t"];
    assert_eq!(
        desk.choosing(None, "how many vans", &choices).await.1,
        "- Count: 3 (sheet Running)\n- Count: 2 (sheet Scrapped)\n\nAll together: 5"
    );
    assert_eq!(desk.choosing(None, "how many are scrapped", &choices).await.1, "Count: 2 (sheet Scrapped)");
}

#[tokio::test]
async fn no_draft_is_saved_when_a_part_of_the_request_finds_nothing() {
    let mut desk = desk().await;
    put(desk.work("memo.txt"), "Tyres\nCheck them weekly.");
    let choices = ["summarise and ask, then email", "NONE"];
    let (turn, answer) =
        desk.choosing(None, "summarise memo.txt, get the tolls from trips.csv, mail both", &choices).await;
    assert!(
        answer.starts_with("- Tyres: Check them weekly.\n\nI could not find this in trips.csv."),
        "{answer}"
    );
    assert!(desk.trace(&turn).await.tool_calls.iter().all(|call| call.saved.is_none()));
}

#[tokio::test]
async fn a_percentage_fits_its_column_however_that_is_written() {
    for cells in [["10%", "30%"], ["10", "30"], ["0.1", "0.3"]] {
        let mut desk = guided().await;
        put(desk.work("vans.csv"), format!("Van,Rust\nA,{}\nB,{}\n", cells[0], cells[1]));
        for written in ["20", "0.2"] {
            let count = format!("SELECT COUNT(*) FROM t WHERE rust > {written}");
            let (_, answer) = desk.choosing(None, "how many have over 20% rust", &["ask", &count]).await;
            assert!(answer.starts_with("Count: 1 "), "{cells:?} {answer}");
        }
    }
}

#[tokio::test]
async fn a_named_amount_is_added_up_unless_rows_are_to_be_counted() {
    let mut desk = desk().await;
    let choices = ["ask", "trips", "SELECT COUNT(*) FROM t"];
    assert_eq!(desk.choosing(None, "miles from Derby", &choices).await.1, "Total Miles: 60 (Depot = Derby)");
    assert_eq!(
        desk.choosing(None, "number of trips from Derby with miles", &choices).await.1,
        "Count: 2 (Depot = Derby)"
    );
}

#[tokio::test]
async fn the_start_of_a_name_is_asked_about() {
    let choices = ["ask", "drivers", "SELECT shift FROM t WHERE name = 'Ol'"];
    let (_, answer) = desk().await.choosing(None, "shift of Ol", &choices).await;
    assert!(answer.starts_with("Do you mean Ola Reyes?"), "{answer}");
}

#[tokio::test]
async fn a_column_may_run_over_the_end_of_the_year() {
    let mut desk = guided().await;
    put(desk.work("what we owe.csv"), "Yard,Mar-Aug,Sep-Feb\nDerby,1,20\nLeith,4,50\n");
    for (request, figure) in [("Leith, march to august", ": 4 "), ("Leith, sep to feb", ": 50 ")] {
        assert!(desk.choosing(None, request, &["ask"]).await.1.contains(figure));
    }
    assert!(desk.told().last().unwrap().contains("- \"owe\": table"));
}

#[tokio::test]
async fn a_draft_that_forgets_the_summary_gets_it_added() {
    let mut desk = desk().await;
    put(desk.work("memo.txt"), "Tyres\nCheck them weekly.");
    desk.choosing(None, "summarise memo.txt in a letter, save as jo.txt", &["summarise", "Dear Jo."]).await;
    assert!(fs::read_to_string(desk.work("jo.txt")).unwrap().contains("Check them weekly."));
}

#[tokio::test]
async fn a_long_list_is_not_said_to_be_cut_for_a_model_that_never_reads_it() {
    let mut desk = guided().await;
    let rows: String = (0..200).map(|van| format!("KX{van}0000000000,Hull North,{van}1234567\n")).collect();
    put(desk.work("vans.csv"), format!("Van,Depot,Miles\n{rows}"));
    let (turn, _) = desk.choosing(None, "vans at Hull North", &["ask", "SELECT van FROM t"]).await;
    assert_eq!(turn.notices, []);
}
