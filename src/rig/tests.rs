//! One test for each trap, on rigs built in code.
