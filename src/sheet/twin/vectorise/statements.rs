//! Statements, and the masks that stand in for branches.

use std::collections::HashMap;

use syn::visit::Visit;
use syn::{Block, Expr, ExprForLoop, ExprIf, ExprWhile, Local, Pat, Stmt};

use super::body::{Body, Value, Variable};
use super::expressions::operation;
use super::{Output, Result, Sources, text_of};

/// What kind of block a statement is in, which decides how the block may be left.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Function,
    Loop,
    Branch,
}

/// A function's body, translated.
pub(super) struct Translated {
    pub code: String,
    pub has_varying_result: bool,
    pub loops: usize,
}

impl<'a> Body<'a> {
    pub fn translate(
        sources: &'a Sources,
        output: &'a mut Output,
        block: &Block,
        parameters: &[(String, bool)],
        has_varying_result: bool,
    ) -> Result<Translated> {
        let mut body = Self {
            sources,
            output,
            mask: "on".into(),
            loops: 0,
            code: String::new(),
            variables: HashMap::new(),
            region: 0,
            names_made: 0,
            has_varying_result,
            has_partial_result: false,
        };
        for (name, is_varying) in parameters {
            body.declare(name, *is_varying, false);
        }
        body.block(&block.stmts, Place::Function)?;
        Ok(Translated {
            code: body.code,
            has_varying_result: body.has_varying_result,
            loops: body.loops,
        })
    }

    pub fn line(&mut self, text: &str) {
        self.loops += text.matches("|n|").count();
        self.code += text;
        self.code.push('\n');
    }

    pub fn new_name(&mut self, stem: &str) -> String {
        self.names_made += 1;
        format!("{stem}_{}", self.names_made)
    }

    /// Writes out `code`, and gives the name that holds its value.
    pub fn temporary(&mut self, code: &str) -> String {
        let name = self.new_name("value");
        self.line(&format!("let {name} = {code};"));
        name
    }

    fn declare(&mut self, name: &str, is_varying: bool, borrows: bool) {
        let value = match is_varying {
            true => Value::Stored {
                name: name.into(),
                borrows,
            },
            false => Value::Uniform(name.into()),
        };
        self.variables.insert(
            name.into(),
            Variable {
                value,
                region: self.region,
            },
        );
    }

    /// Any other name is a constant's.
    pub fn variable(&self, name: &str) -> Value {
        self.variables
            .get(name)
            .map_or(Value::Uniform(name.into()), |variable| {
                variable.value.clone()
            })
    }

    fn block(&mut self, statements: &[Stmt], place: Place) -> Result<()> {
        let outside = (self.mask.clone(), self.region, self.variables.clone());
        for (number, statement) in statements.iter().enumerate() {
            match statement {
                Stmt::Local(local) => self.local(local, &statements[number + 1..])?,
                Stmt::Expr(expression, _) => self.statement(expression, place)?,
                other => return Err(format!("`{}` has no vector form", text_of(other))),
            }
        }
        (self.mask, self.region, self.variables) = outside;
        Ok(())
    }

    /// A block for only the cells of `mask`.
    fn masked_block(&mut self, mask: &str, statements: &[Stmt], place: Place) -> Result<()> {
        let outside = (std::mem::replace(&mut self.mask, mask.into()), self.region);
        self.begin_region();
        self.block(statements, place)?;
        (self.mask, self.region) = outside;
        Ok(())
    }

    fn begin_region(&mut self) {
        self.names_made += 1;
        self.region = self.names_made;
    }

    fn statement(&mut self, statement: &Expr, place: Place) -> Result<()> {
        match statement {
            Expr::If(branch) => self.branch(branch, place),
            Expr::Block(inner) => self.block(&inner.block.stmts, Place::Branch),
            Expr::ForLoop(for_loop) => self.for_loop(for_loop),
            Expr::While(while_loop) => self.while_loop(while_loop),
            Expr::Assign(assign) => self.assignment(&assign.left, "", &assign.right),
            Expr::Binary(binary) => self.assignment(
                &binary.left,
                text_of(&binary.op).trim_end_matches('='),
                &binary.right,
            ),
            Expr::Return(_) if place == Place::Function => self.exit(statement),
            Expr::Return(_) | Expr::Continue(_) => {
                Err("a `return` or `continue` is nested too deep".into())
            }
            other => {
                let value = self.whole_expression(other)?;
                if let Value::Uniform(code) = value {
                    self.line(&format!("{code};"));
                }
                Ok(())
            }
        }
    }

    fn local(&mut self, local: &Local, later: &[Stmt]) -> Result<()> {
        let (Pat::Ident(pattern), Some(init)) = (&local.pat, &local.init) else {
            return Err("a `let` needs one name and a value".into());
        };
        let name = pattern.ident.to_string();
        let value = self.whole_expression(&init.expr)?;
        let is_mutable = pattern.mutability.is_some();
        let (code, borrows) = match &value {
            Value::Uniform(code) if !is_mutable => (code.clone(), false),
            // A plane is not copied if it is used before the cell next changes.
            Value::Stored {
                name: temporary,
                borrows,
            } if matches!(*init.expr, Expr::Call(_))
                && !is_mutable
                && !(*borrows && self.changes_cell_before_last_use(&name, later)) =>
            {
                (temporary.clone(), *borrows)
            }
            other => (other.owned(), false),
        };
        self.line(&format!(
            "let {}{name} = {code};",
            if is_mutable { "mut " } else { "" }
        ));
        self.declare(&name, is_mutable || value.is_varying(), borrows);
        Ok(())
    }

    fn changes_cell_before_last_use(&self, name: &str, later: &[Stmt]) -> bool {
        struct Search<'b, 'a> {
            body: &'b Body<'a>,
            has_found: bool,
        }
        impl Visit<'_> for Search<'_, '_> {
            fn visit_expr(&mut self, expression: &Expr) {
                self.has_found |= match expression {
                    Expr::Call(call) => self.body.changes_cell(call),
                    Expr::Field(field) => text_of(&field.base) == "cell",
                    _ => false,
                };
                syn::visit::visit_expr(self, expression);
            }
        }
        let uses = |statement: &Stmt| {
            text_of(statement)
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == name)
        };
        let mut search = Search {
            body: self,
            has_found: false,
        };
        let used_in = later.iter().rposition(uses).map_or(0, |last| last + 1);
        later[..used_in]
            .iter()
            .for_each(|statement| search.visit_stmt(statement));
        search.has_found
    }

    /// `sign` is that of `+=` or the like, without its `=`.
    fn assignment(&mut self, place: &Expr, sign: &str, right: &Expr) -> Result<()> {
        let mut new = self.whole_expression(right)?;
        let old = self.expression(place)?;
        let Value::Stored { name, .. } = &old else {
            return Err(format!("`{}` cannot be assigned", text_of(place)));
        };
        let mut needs_mask = self
            .variables
            .get(name)
            .is_none_or(|variable| variable.region != self.region);
        if needs_mask && ["+", "-", "|"].contains(&sign) {
            // Changing the other cells by 0 is quicker than leaving them alone.
            new = Value::Formula(format!("({} & {}.word(n))", new.of_cell(), self.mask));
            needs_mask = false;
        }
        if !sign.is_empty() {
            new = operation(
                &old,
                syn::parse_str(sign).map_err(|why| why.to_string())?,
                &new,
            )?;
        }
        let new = self.temporary(&new.owned());
        self.line(&match needs_mask {
            true => format!("{name}.assign(&{}, &{new});", self.mask),
            false => format!("{name} = {new};"),
        });
        Ok(())
    }

    /// A new mask: the present cells for which `truth` holds.
    pub fn narrowed(&mut self, truth: &str) -> String {
        let mask = self.new_name("on");
        self.line(&format!(
            "let {mask} = narrowed!({}, |n| {truth});",
            self.mask
        ));
        mask
    }

    fn branch(&mut self, branch: &ExprIf, place: Place) -> Result<()> {
        let condition = self.expression(&branch.cond)?;
        let statements = &branch.then_branch.stmts[..];
        if let [before @ .., Stmt::Expr(exit, _)] = statements
            && branch.else_branch.is_none()
            && matches!(
                (exit, place),
                (Expr::Return(_), Place::Function) | (Expr::Continue(_), Place::Loop)
            )
        {
            return self.guard(&condition, before, exit);
        }
        let otherwise = branch
            .else_branch
            .as_ref()
            .map(|(_, otherwise)| [Stmt::Expr(*otherwise.clone(), None)]);
        if let Value::Uniform(truth) = &condition {
            self.line(&format!("if {truth} {{"));
            self.block(statements, Place::Branch)?;
            if let Some(otherwise) = otherwise {
                self.line("} else {");
                self.block(&otherwise, Place::Branch)?;
            }
            self.line("}");
            return Ok(());
        }
        let taken = self.narrowed(&condition.of_cell());
        self.if_any(&taken, statements)?;
        if let Some(otherwise) = otherwise {
            let rest = self.narrowed(&format!("!{taken}.at(n)"));
            self.if_any(&rest, &otherwise)?;
        }
        Ok(())
    }

    fn if_any(&mut self, mask: &str, statements: &[Stmt]) -> Result<()> {
        self.line(&format!("if {mask}.any() {{"));
        self.masked_block(mask, statements, Place::Branch)?;
        self.line("}");
        Ok(())
    }

    /// An `if` that ends in `return` or `continue`. The rest of its block is for the other cells.
    fn guard(&mut self, condition: &Value, before: &[Stmt], exit: &Expr) -> Result<()> {
        let result = if let Expr::Return(returning) = exit {
            returning.expr.as_deref()
        } else {
            None
        };
        if let Value::Uniform(truth) = condition {
            let variables = self.variables.clone();
            self.line(&format!("if {truth} {{"));
            let whole: Vec<Stmt> = before
                .iter()
                .cloned()
                .chain([Stmt::Expr(exit.clone(), None)])
                .collect();
            match exit {
                Expr::Return(_) => self.block(&whole, Place::Function)?,
                _ => self
                    .block(before, Place::Branch)
                    .map(|()| self.line("continue;"))?,
            }
            self.line("}");
            self.variables = variables;
            return Ok(());
        }

        let staying = self.narrowed(&format!("!{}", condition.of_cell()));
        if !before.is_empty() {
            let leaving = self.narrowed(&format!("!{staying}.at(n)"));
            self.if_any(&leaving, before)?;
        }
        if let Some(result) = result {
            let value = self.expression(result)?;
            self.keep_result(&value);
        }
        let leave = match exit {
            Expr::Continue(_) => "continue",
            _ if result.is_some() => "return result",
            _ => "return",
        };
        self.line(&format!("if !{staying}.any() {{ {leave}; }}"));
        self.mask = staying;
        if matches!(exit, Expr::Continue(_)) {
            self.begin_region();
        }
        Ok(())
    }

    /// Gives a result to all the cells that have not returned. Those that go on get another later.
    fn keep_result(&mut self, value: &Value) {
        self.line(&match self.has_partial_result {
            true => format!("result.assign(&{}, &{});", self.mask, value.owned()),
            false => format!("let mut result = {};", value.owned()),
        });
        self.has_partial_result = true;
        self.has_varying_result = true;
    }

    /// A `return` that all the present cells take.
    fn exit(&mut self, returning: &Expr) -> Result<()> {
        let Expr::Return(syn::ExprReturn {
            expr: Some(result), ..
        }) = returning
        else {
            self.line("return;");
            return Ok(());
        };
        let value = self.whole_expression(result)?;
        self.has_varying_result |= value.is_varying();
        if self.has_partial_result {
            self.keep_result(&value);
            self.line("return result;");
        } else {
            self.line(&format!(
                "return {};",
                if self.has_varying_result {
                    value.owned()
                } else {
                    value.of_cell()
                }
            ));
        }
        Ok(())
    }

    fn for_loop(&mut self, for_loop: &ExprForLoop) -> Result<()> {
        let counter = text_of(&for_loop.pat);
        let mut uniform =
            |end: Option<&Expr>| match end.map(|end| self.expression(end)).transpose()? {
                Some(Value::Uniform(code)) => Ok(code),
                _ => Err(format!(
                    "the ends of the loop over `{counter}` must be uniform"
                )),
            };
        match &*for_loop.expr {
            Expr::Range(range) => {
                let start = uniform(range.start.as_deref())?;
                let end = uniform(range.end.as_deref())?;
                self.line(&format!("for {counter} in {start}..{end} {{"));
                self.declare(&counter, false, false);
                self.block(&for_loop.body.stmts, Place::Loop)?;
            }
            Expr::Call(call) if text_of(&call.func) == "components" => {
                let phase = uniform(call.args.get(1))?;
                let bits = self.expression(&call.args[0])?;
                self.loop_over_components(&counter, &bits, &phase, &for_loop.body.stmts)?;
            }
            other => {
                return Err(format!(
                    "a loop over `{}` has no vector form",
                    text_of(other)
                ));
            }
        }
        self.line("}");
        Ok(())
    }

    /// The strip visits each component that any of its cells holds, with those cells.
    fn loop_over_components(
        &mut self,
        id: &str,
        bits: &Value,
        phase: &str,
        body: &[Stmt],
    ) -> Result<()> {
        let held = self.temporary(&format!(
            "per_cell!(|n| {} & {}.word(n))",
            bits.of_cell(),
            self.mask
        ));
        self.line(&format!(
            "for {id} in components({held}.union(), {phase}) {{"
        ));
        self.declare(id, false, false);
        let holding = self.new_name("on");
        self.line(&format!(
            "let {holding} = per_cell!(|n| has({held}.at(n), bit({id})));"
        ));
        self.masked_block(&holding, body, Place::Loop)
    }

    /// It goes round until no cell is left in it.
    fn while_loop(&mut self, while_loop: &ExprWhile) -> Result<()> {
        let looping = self.new_name("on");
        self.line(&format!(
            "let mut {looping} = {}.copied();\nloop {{",
            self.mask
        ));
        let outside = std::mem::replace(&mut self.mask, looping.clone());
        let condition = self.expression(&while_loop.cond)?;
        let going_on = self.narrowed(&condition.of_cell());
        self.line(&format!(
            "if !{going_on}.any() {{ break; }}\n{looping} = {going_on};"
        ));
        self.mask = outside;
        self.masked_block(&looping, &while_loop.body.stmts, Place::Loop)?;
        self.line("}");
        Ok(())
    }
}
