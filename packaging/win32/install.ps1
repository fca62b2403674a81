# Gives this user a Start menu entry and the .wsd association. The folder stays where it is. Untested.
$program = Join-Path $PSScriptRoot "WSD Desk.exe"
$classes = "HKCU:\Software\Classes"

New-Item "$classes\.wsd" -Value "WSDDesk.Project" -Force | Out-Null
New-Item "$classes\WSDDesk.Project" -Value "WSD Desk project" -Force | Out-Null
New-Item "$classes\WSDDesk.Project\shell\open\command" -Value "`"$program`" `"%1`"" -Force | Out-Null

$shortcut = (New-Object -ComObject WScript.Shell).CreateShortcut((Join-Path ([Environment]::GetFolderPath("Programs")) "WSD Desk.lnk"))
$shortcut.TargetPath = $program
$shortcut.Save()
