//! Rewriting Rust so that every small fault that it could have sits behind a switch.

use std::path::{Path, PathBuf};

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, ExprBinary, Lit, Signature, Stmt, UnOp, parse_quote};

/// A place where a fault can be planted. Its number is its index among all.
#[derive(Debug)]
pub struct Site {
    pub file: PathBuf,
    pub line: usize,
    /// The fault, in words.
    pub fault: String,
}

/// `source` with a switch at each site, which is added to `sites`.
pub fn rewrite(file: &Path, source: &str, sites: &mut Vec<Site>) -> syn::Result<syn::File> {
    let mut tree = syn::parse_file(source)?;
    let mut rewriter = Rewriter { file, sites };
    rewriter.visit_file_mut(&mut tree);
    Ok(tree)
}

struct Rewriter<'a> {
    file: &'a Path,
    sites: &'a mut Vec<Site>,
}

impl Rewriter<'_> {
    fn site(&mut self, code: &impl ToTokens, fault: &str) -> u32 {
        let source = code.span().source_text().unwrap_or_default();
        let words: Vec<&str> = source.split_whitespace().take(12).collect();
        self.sites.push(Site {
            file: self.file.to_owned(),
            line: code.span().start().line,
            fault: format!("{fault}: {}", words.join(" ")),
        });
        self.sites.len() as u32 - 1
    }

    /// Code that the compiler runs cannot ask a switch.
    fn function(&mut self, signature: &Signature, body: &mut Block) {
        if signature.constness.is_none() {
            self.visit_block_mut(body);
        }
    }

    /// Visits an operand or an argument, where a named constant may be one more than it is.
    fn value(&mut self, value: &mut Expr) {
        if is_constant(value) {
            let site = self.site(value, "one more");
            *value = parse_quote!(crate::switch::one_more(#site, #value));
        } else {
            self.visit_expr_mut(value);
        }
    }

    /// Visits both sides of an operator, and gives what takes its place, if anything does.
    fn binary(&mut self, binary: &mut ExprBinary) -> Option<Expr> {
        let fault = match binary.op {
            BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => Some("the boundary moved"),
            BinOp::Eq(_) | BinOp::Ne(_) => Some("negated"),
            BinOp::And(_) | BinOp::Or(_) if !binds(&binary.left) && !binds(&binary.right) => {
                Some("`&&` and `||` exchanged")
            }
            BinOp::Add(_) | BinOp::Sub(_) | BinOp::AddAssign(_) | BinOp::SubAssign(_) => {
                Some("`+` and `-` exchanged")
            }
            BinOp::Mul(_) | BinOp::Div(_) | BinOp::Shr(_) => Some("one more"),
            _ => None,
        };
        let site = fault.map(|fault| self.site(binary, fault));
        self.value(&mut binary.left);
        self.value(&mut binary.right);
        let site = site?;
        let ExprBinary {
            left, op, right, ..
        } = &*binary;
        let or_equal = matches!(op, BinOp::Le(_) | BinOp::Ge(_));
        let on: Expr = parse_quote!(crate::switch::on(#site));
        Some(match op {
            BinOp::Lt(_) | BinOp::Le(_) => {
                parse_quote!(crate::switch::less(#site, #or_equal, &(#left), &(#right)))
            }
            BinOp::Gt(_) | BinOp::Ge(_) => {
                parse_quote!(crate::switch::greater(#site, #or_equal, &(#left), &(#right)))
            }
            BinOp::Eq(_) | BinOp::Ne(_) => parse_quote!(((#binary) != #on)),
            BinOp::And(_) => parse_quote!((if (#left) != #on { #right } else { #on })),
            BinOp::Or(_) => parse_quote!((if (#left) != #on { !#on } else { #right })),
            BinOp::Mul(_) | BinOp::Div(_) | BinOp::Shr(_) => {
                parse_quote!(crate::switch::one_more(#site, #binary))
            }
            _ => parse_quote!(#left #op crate::switch::negated(#site, #right)),
        })
    }
}

impl VisitMut for Rewriter<'_> {
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        match item {
            syn::Item::Fn(function) => self.function(&function.sig, &mut function.block),
            syn::Item::Impl(block) => {
                for item in &mut block.items {
                    if let syn::ImplItem::Fn(method) = item {
                        self.function(&method.sig, &mut method.block);
                    }
                }
            }
            syn::Item::Mod(module) if module.ident != "tests" => self.visit_item_mod_mut(module),
            _ => {}
        }
    }

    // These hold only expressions that the compiler works out.
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}
    fn visit_pat_mut(&mut self, _: &mut syn::Pat) {}
    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Expr(action, Some(_)) if can_be_left_out(action) => {
                let site = self.site(action, "left out");
                self.visit_expr_mut(action);
                *action = parse_quote!(if !crate::switch::on(#site) { #action; });
            }
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Binary(binary) => {
                if let Some(switched) = self.binary(binary) {
                    *expr = switched;
                }
            }
            Expr::Lit(literal) if matches!(literal.lit, Lit::Bool(_)) => {
                let site = self.site(expr, "negated");
                *expr = parse_quote!((#expr != crate::switch::on(#site)));
            }
            _ if is_number(expr) => {
                let site = self.site(expr, "one more");
                *expr = parse_quote!(crate::switch::one_more(#site, #expr));
            }
            Expr::If(choice)
                if !binds(&choice.cond) && !matches!(*choice.cond, Expr::Binary(_)) =>
            {
                let site = self.site(&choice.cond, "negated");
                self.visit_expr_if_mut(choice);
                let condition = &choice.cond;
                *choice.cond = parse_quote!((#condition) != crate::switch::on(#site));
            }
            Expr::Call(call) => call
                .args
                .iter_mut()
                .for_each(|argument| self.value(argument)),
            Expr::MethodCall(call) => {
                self.visit_expr_mut(&mut call.receiver);
                call.args
                    .iter_mut()
                    .for_each(|argument| self.value(argument));
            }
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            // A borrowed array of literals may have to outlive the function.
            Expr::Reference(borrow) if matches!(*borrow.expr, Expr::Array(_)) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        if let Expr::Loop(syn::ExprLoop { body, .. })
        | Expr::While(syn::ExprWhile { body, .. })
        | Expr::ForLoop(syn::ExprForLoop { body, .. }) = expr
        {
            body.stmts
                .insert(0, parse_quote!(crate::switch::burn_fuel();));
        }
    }
}

/// Whether a condition has a `let`, and so is no value.
fn binds(condition: &Expr) -> bool {
    match condition {
        Expr::Let(_) => true,
        Expr::Binary(binary) => binds(&binary.left) || binds(&binary.right),
        _ => false,
    }
}

fn is_number(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(literal) => matches!(literal.lit, Lit::Int(_)),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && is_number(&unary.expr),
        _ => false,
    }
}

fn is_constant(expr: &Expr) -> bool {
    let Expr::Path(path) = expr else {
        return false;
    };
    let name = path.path.segments.last().map(|last| last.ident.to_string());
    name.is_some_and(|name| name == name.to_uppercase())
}

/// A plain assignment to a local name is not, since it may be the name's first.
fn can_be_left_out(action: &Expr) -> bool {
    match action {
        Expr::Assign(assignment) => !matches!(*assignment.left, Expr::Path(_) | Expr::Tuple(_)),
        Expr::Binary(_) | Expr::Call(_) | Expr::MethodCall(_) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(source: &str) -> Vec<String> {
        let mut sites = Vec::new();
        rewrite(Path::new("a.rs"), source, &mut sites).unwrap();
        let describe = |site: Site| format!("{} {}", site.line, site.fault);
        sites.into_iter().map(describe).collect()
    }

    #[test]
    fn each_operator_number_and_statement_is_a_site() {
        let source = "fn f(&mut self) {\nif self.x < MOST {\nself.x = self.y + 2;\n}\n}";
        let expected = [
            "2 the boundary moved: self.x < MOST",
            "2 one more: MOST",
            "3 left out: self.x = self.y + 2",
            "3 `+` and `-` exchanged: self.y + 2",
            "3 one more: 2",
        ];
        assert_eq!(faults(source), expected);
    }

    #[test]
    fn what_the_compiler_works_out_is_left_alone() {
        let source = "const A: u8 = 1 + 2; const fn f() -> u8 { 3 }
            fn g(x: [u8; 4]) -> [u8; 5] { match x[i] { 6 => [y; 5], _ => h::<7>() } }
            mod tests { fn t() { 8; } }";
        assert_eq!(faults(source), [""; 0]);
    }
}
