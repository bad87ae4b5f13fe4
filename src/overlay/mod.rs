pub fn open(_: crate::production::Production, _: Option<crate::stage::Quality>, _: bool) -> anyhow::Result<()> { Ok(()) }
