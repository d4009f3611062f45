@echo off
title League Night
if not exist "%~dp0program\python.exe" goto still_packed

echo League Night is starting. The first time, this can take a minute.
"%~dp0program\python.exe" -m leaguenight open %*
if %errorlevel% equ 0 exit /b 0
echo.
echo League Night cannot go on, for the reason above. Everything saved so far is safe.
goto stay_open

:still_packed
echo Unpack the zip first: right-click it, and choose Extract All.
echo Then double-click League Night in the new folder.

:stay_open
pause
exit /b 1
