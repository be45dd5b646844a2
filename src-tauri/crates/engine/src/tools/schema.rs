//! Checks values against a JSON Schema.

use deskhand_protocol::{Fault, Misfit};
use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use crate::Result;

pub struct Schema {
    pub json: Value,
    /// The cause, when the schema is not valid.
    pub validator: std::result::Result<Validator, String>,
}

impl Schema {
    pub fn new(json: Value) -> Self {
        Self { validator: jsonschema::validator_for(&json).map_err(|error| error.to_string()), json }
    }

    /// Gives the value to use, or names each field that does not fit. Models and scripts write null
    /// for a field that they mean to leave out, so that counts as left out.
    pub fn check(&self, given: &Value) -> std::result::Result<Value, String> {
        let mut value = given.clone();
        let Some(mismatch) = self.mismatch(given) else { return Ok(value) };
        value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| !field.is_null()));
        if self.mismatch(&value).is_none() { Ok(value) } else { Err(mismatch) }
    }

    /// As `check`, for what was entered in a form: a field that was left out has its default.
    pub fn complete(&self, entered: &Value) -> Result<Value> {
        let mut values = entered.as_object().cloned().unwrap_or_default();
        for (name, property) in self.json["properties"].as_object().into_iter().flatten() {
            if let (None | Some(Value::Null), Some(default)) = (values.get(name), property.get("default")) {
                values.insert(name.clone(), default.clone());
            }
        }
        self.check(&values.into()).map_err(|cause| Fault::bad_values().because(cause))
    }

    /// An invalid schema leaves the checking to the tool.
    pub fn misfits(&self, value: &Value) -> Vec<Misfit> {
        if !value.is_object() {
            return vec![Misfit { field: String::new(), cause: "This must be one JSON object.".into() }];
        }
        let errors = self.validator.iter().flat_map(|validator| validator.iter_errors(value));
        let misfit = |error: ValidationError| {
            let name = match error.kind() {
                ValidationErrorKind::Required { property } => property.as_str(),
                ValidationErrorKind::AdditionalProperties { unexpected } => {
                    unexpected.first().map(String::as_str)
                }
                _ => None,
            };
            let field = format!("{}/{}", error.instance_path(), name.unwrap_or_default());
            Misfit { field: field.trim_matches('/').into(), cause: error.masked().to_string() }
        };
        errors.take(5).map(misfit).collect()
    }

    fn mismatch(&self, value: &Value) -> Option<String> {
        let line = |Misfit { field, cause }: Misfit| match field.is_empty()
            || cause.contains(&format!("\"{field}\""))
        {
            true => cause,
            false => format!("{field}: {cause}"),
        };
        let lines: Vec<String> = self.misfits(value).into_iter().map(line).collect();
        (!lines.is_empty()).then(|| lines.join("; "))
    }
}
