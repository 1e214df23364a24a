//! Expressions. A varying one becomes code for the cell `n`, to go inside a loop over the strip.

use syn::{BinOp, Expr, ExprBinary, UnOp};

use super::body::{Body, Value};
use super::{Result, text_of};

impl Body<'_> {
    /// Calls within it are written out first, each as a statement.
    pub fn expression(&mut self, expression: &Expr) -> Result<Value> {
        match expression {
            Expr::Lit(_) => Ok(Value::Uniform(text_of(expression))),
            Expr::Paren(inner) => self.expression(&inner.expr),
            Expr::Path(_) => Ok(self.variable(&text_of(expression))),
            Expr::Field(field) if text_of(&field.base) == "ant" => Ok(Value::Stored {
                name: format!("field!(ant.{})", text_of(&field.member)),
                borrows: true,
            }),
            Expr::Field(field) => {
                let name = text_of(expression)
                    .replace(' ', "")
                    .replace("sheet.", "cell.");
                let is_varying = text_of(&field.base) == "cell"
                    && self
                        .sources
                        .varying_fields
                        .contains(&text_of(&field.member));
                Ok(if is_varying {
                    Value::Stored {
                        name,
                        borrows: true,
                    }
                } else {
                    Value::Uniform(name)
                })
            }
            Expr::Unary(unary) => {
                let operand = self.expression(&unary.expr)?;
                let code = match unary.op {
                    UnOp::Neg(_) if operand.is_varying() => {
                        format!("i32::wrapping_neg({})", operand.of_cell())
                    }
                    sign => format!("({}{})", text_of(&sign), operand.of_cell()),
                };
                Ok(Value::made_from(code, [&operand]))
            }
            Expr::Binary(binary)
                if self.sources.subject.short_circuits
                    && matches!(binary.op, BinOp::And(_) | BinOp::Or(_))
                    && self.calls_with_context(&binary.right) =>
            {
                self.short_circuit(binary)
            }
            Expr::Binary(binary) => {
                let left = self.expression(&binary.left)?;
                let right = self.expression(&binary.right)?;
                operation(&left, binary.op, &right)
            }
            Expr::Call(call) if self.changes_cell(call) => Err(format!(
                "`{}` changes the cell, so it needs a statement of its own",
                text_of(&call.func)
            )),
            Expr::Call(call) => self.call(call),
            other => Err(format!("`{}` has no vector form", text_of(other))),
        }
    }

    /// The right side of `&&` or `||` is for the lanes that the left one leaves in doubt, if any.
    fn short_circuit(&mut self, binary: &ExprBinary) -> Result<Value> {
        let left = self.expression(&binary.left)?;
        let name = self.new_name("truth");
        self.line(&format!("let mut {name} = {};", left.owned()));
        let truth = Value::Stored {
            name: name.clone(),
            borrows: false,
        };
        let negation = if matches!(binary.op, BinOp::Or(_)) {
            "!"
        } else {
            ""
        };
        let in_doubt = self.narrowed(&format!("{negation}{}", truth.of_cell()));
        self.line(&format!("if {in_doubt}.any() {{"));
        let outside = std::mem::replace(&mut self.mask, in_doubt);
        let right = self.expression(&binary.right)?;
        self.mask = outside;
        let both = operation(&truth, binary.op, &right)?;
        self.line(&format!("{name} = {};\n}}", both.owned()));
        Ok(truth)
    }

    /// The whole of a statement or of its right-hand side, which alone may change the cell.
    pub fn whole_expression(&mut self, expression: &Expr) -> Result<Value> {
        match expression {
            Expr::Call(call) => self.call(call),
            other => self.expression(other),
        }
    }
}

/// Cells outside the mask compute too, on values that may mean nothing, so varying arithmetic
/// wraps. It has no branches either, so `&&` and `||` take both sides as given.
pub(super) fn operation(left: &Value, operator: BinOp, right: &Value) -> Result<Value> {
    let a = left.of_cell();
    let b = right.of_cell();
    let sign = text_of(&operator);
    if !left.is_varying() && !right.is_varying() {
        return Ok(Value::Uniform(format!("({a} {sign} {b})")));
    }
    Ok(Value::Formula(match sign.as_str() {
        "+" => format!("wrapping_add({a}, {b})"),
        "-" => format!("i32::wrapping_sub({a}, {b})"),
        "*" => format!("i32::wrapping_mul({a}, {b})"),
        "&&" => format!("({a} & {b})"),
        "||" => format!("({a} | {b})"),
        "/" | "%" | "<<" | ">>" if right.is_varying() => {
            return Err(format!(
                "the right side of `{sign}` varies; use `divided`, `div_shift` or `shift`"
            ));
        }
        _ => format!("({a} {sign} {b})"),
    }))
}
