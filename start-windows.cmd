@echo off
rem Double-click to install Evenhand, the first time, and open it in the browser.
title Evenhand
rem Unlike cd, pushd works on a network folder.
pushd "%~dp0"
if not exist start.py goto zipped
set "check=import sys; sys.exit(sys.version_info < (3, 11))"
set "python=py -3"
%python% -c "%check%" >nul 2>&1 && goto run
set "python=python"
%python% -c "%check%" >nul 2>&1 && goto run
echo Evenhand needs Python 3.11 or newer. Install it from https://www.python.org/downloads/
echo and then double-click this file again.
goto wait

:zipped
echo Unpack Evenhand first: right-click the zip file and choose Extract All.
goto wait

:run
%python% start.py %* && goto end

:wait
pause

:end
popd
