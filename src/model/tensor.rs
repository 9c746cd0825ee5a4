//! One tensor of a model: where it belongs, what it does, and how large it is.

use super::element::Element;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tensor {
    pub place: Place,
    pub role: Role,
    /// The length of one row.
    pub row: u64,
    /// Sizes are floating-point throughout, so that no number in a file can overflow a sum.
    pub values: f64,
    pub bytes: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A table in which each token is looked up. It stays in system memory.
    Input,
    /// The part of this layer that every token passes through.
    Layer(usize),
    /// This layer's experts, of which a token passes through only a few.
    Experts(usize),
    Output,
    /// The vision or audio encoder.
    Encoder,
}

/// The roles that a quantisation treats differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The table of the tokens' vectors, which is also the output matrix in a model that has no other.
    Embedding,
    OutputMatrix,
    Value,
    /// Queries, keys and values in one matrix.
    Fused,
    AttentionOutput,
    /// The last matrix of a feed-forward network.
    Down,
    OtherMatrix,
    /// Norms, biases and routers, which are small and always stay as they are.
    NeverQuantised,
}

impl Tensor {
    pub fn new(place: Place, role: Role, row: u64, values: f64, element: Element) -> Self {
        Self { place, role, row, values, bytes: values * element.bytes_per_value() }
    }

    pub fn layer(&self) -> Option<usize> {
        if let Place::Layer(layer) | Place::Experts(layer) = self.place { Some(layer) } else { None }
    }
}
