//! What the statements around a test say about the variables that it is likely to look at.

use crate::trace::language::{Assignment, Context, Expr, Op, Program, Statement, walk};

/// The assignments in some blocks, in the order in which they are written.
fn assignments_in<'a>(program: &'a Program, blocks: &[&'a [Statement]]) -> Vec<&'a Assignment> {
    let mut found = Vec::new();
    for block in blocks {
        walk(block, &mut |statement| {
            if let Statement::Assign(sites) = statement {
                found.extend(sites.iter().map(|&site| program.assignments[site].best()));
            }
        });
    }
    found
}

/// The targets and operands of some assignments.
fn operands(assignments: &[&Assignment]) -> Vec<Expr> {
    let mut found = Vec::new();
    for assignment in assignments {
        found.push(assignment.target());
        assignment.value.operands(&mut |operand| found.push(operand.clone()));
    }
    found
}

/// The variables that are stepped by a constant.
fn counters(assignments: &[&Assignment]) -> Vec<Expr> {
    let steps = |assignment: &&&Assignment| match &assignment.value {
        Expr::Binary(Op::Add | Op::Sub, old, step) => {
            **old == assignment.target() && matches!(**step, Expr::Const(_))
        }
        _ => false,
    };
    assignments.iter().filter(steps).filter(|a| a.index.is_none()).map(|a| a.target()).collect()
}

/// The variables that are written before any assignment reads them, each with the number of assignments before.
fn scratch_variables(assignments: &[&Assignment]) -> Vec<(usize, usize)> {
    let reads = |a: &&Assignment, variable| {
        a.value.reads(variable) || a.index.as_ref().is_some_and(|i| i.reads(variable))
    };
    let writes =
        assignments.iter().enumerate().filter(|(_, a)| a.index.is_none()).map(|(n, a)| (a.variable, n));
    let is_first_use = |&(variable, n): &(usize, usize)| {
        assignments[..n].iter().all(|a| a.variable != variable)
            && !assignments[..=n].iter().any(|a| reads(a, variable))
    };
    writes.filter(is_first_use).collect()
}

/// The context of each of the program's `count` conditions.
pub fn contexts(program: &Program, count: usize) -> Vec<Context> {
    let all = assignments_in(program, &[&program.body]);
    let (scratch, every_counter) = (scratch_variables(&all), counters(&all));
    let constants = all.iter().filter(|a| a.index.is_none() && matches!(a.value, Expr::Const(_)));
    let initialised: Vec<usize> = constants.map(|a| a.variable).collect();
    let array = |operand: Expr| {
        if let Expr::Item(array, _) | Expr::Len(array) = operand { Some(array) } else { None }
    };
    let arrays: Vec<usize> = operands(&all).into_iter().filter_map(array).collect();
    let (mut contexts, mut passed) = (vec![Context::default(); count], 0);
    walk(&program.body, &mut |statement| {
        let (site, nearby) = match statement {
            Statement::If(site, then, otherwise) => {
                (*site, operands(&assignments_in(program, &[then, otherwise])))
            }
            Statement::While(Some(site), body) => {
                // A loop is bounded by a counter that every pass steps.
                let every_pass: Vec<&[Statement]> =
                    body.chunks(1).filter(|s| matches!(s, [Statement::Assign(_)])).collect();
                (*site, counters(&assignments_in(program, &every_pass)))
            }
            Statement::Assign(sites) => return passed += sites.len(),
            _ => return,
        };
        let mut unset: Vec<usize> =
            scratch.iter().filter(|(_, n)| *n >= passed).map(|(variable, _)| *variable).collect();
        // An `if` may well test the variable that it replaces, as in `if a < b: a = b`.
        let is_one_armed = matches!(statement, Statement::If(_, _, otherwise) if !matches!(otherwise[..], [Statement::Assign(_), ..]));
        unset.retain(|&variable| !(is_one_armed && nearby.contains(&Expr::Var(variable))));
        contexts[site] = Context {
            nearby,
            unset,
            counters: every_counter.clone(),
            fixed: initialised.clone(),
            arrays: arrays.clone(),
        };
    });
    contexts
}
