fn main() -> std::process::ExitCode {
    greenroom::main()
}
