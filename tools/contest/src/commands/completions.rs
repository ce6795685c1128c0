//! `contest completions`. Problem names come from `contest list --names`, each time that they are needed.

use crate::cli::Cli;
use crate::terminal::print;
use clap::CommandFactory;
use clap_complete::Shell;
use std::process::ExitCode;

const BASH: &str = r#"
_contest_with_problems() {
    _contest "$@"
    local word=${COMP_WORDS[COMP_CWORD]}
    if [[ $COMP_CWORD == 2 && $word != -* && " VERBS " == *" ${COMP_WORDS[1]} "* ]]; then
        COMPREPLY=($(compgen -W "$(contest list --names 2>/dev/null)" -- "$word"))
    fi
}
complete -F _contest_with_problems -o bashdefault -o default contest"#;
const FISH: &str =
    r#"complete -c contest -n "__fish_seen_subcommand_from VERBS" -f -a "(contest list --names 2>/dev/null)""#;
const ZSH: &str = "{compadd -- $(contest list --names 2>/dev/null)}";
const POWERSHELL: &str = r#"    if ('VERBS'.Split(' ') -contains ($command -replace '^contest;')) {
        $completions += @(contest list --names 2>$null | ForEach-Object { [CompletionResult]::new($_) })
    }"#;

pub fn completions(shell: Shell) -> ExitCode {
    let (mut command, mut script) = (Cli::command(), Vec::new());
    let takes_problem = |verb: &&clap::Command| verb.get_arguments().any(|argument| argument.get_id() == "problem");
    let verbs =
        command.get_subcommands().filter(takes_problem).map(clap::Command::get_name).collect::<Vec<_>>().join(" ");
    clap_complete::generate(shell, &mut command, "contest", &mut script);
    for line in String::from_utf8_lossy(&script).lines() {
        match shell {
            Shell::Zsh if line.starts_with("'::problem ") => print::result(line.replace("_default", ZSH)),
            Shell::PowerShell if line.contains("$completions.Where") => {
                print::result(format_args!("{}\n{line}", POWERSHELL.replace("VERBS", &verbs)));
            }
            _ => print::result(line),
        }
    }
    match shell {
        Shell::Bash => print::result(BASH.replace("VERBS", &verbs)),
        Shell::Fish => print::result(FISH.replace("VERBS", &verbs)),
        _ => {}
    }
    ExitCode::SUCCESS
}
