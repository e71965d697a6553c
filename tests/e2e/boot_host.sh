#!/bin/sh
# boot_host.sh FOLDER TOOLS NAME: process 1 of a test host, in new namespaces.
#
# The host's root is this machine's with a private layer in memory on top, so
# nothing that it installs reaches the machine. It runs the real systemd with
# only a journal, a bus, sshd and cron.
set -eu
folder=$1 tools=$2
[ $$ = 1 ] || exit 1

mount -t tmpfs layer "$folder/layer"
cd "$folder/layer"
mkdir upper work root
mount -t overlay root -o lowerdir=/,upperdir=upper,workdir=work root
cd root
for empty in dev home opt root run tmp var/lib var/log var/spool var/tmp etc/systemd \
  etc/cron.d usr/lib/systemd/system usr/lib/systemd/system-generators; do
  mkdir -p $empty
  mount -t tmpfs -o mode=755 empty $empty
done
mkdir -p dev/pts dev/shm run/lock run/sshd run/dbus etc/systemd/system var/spool/cron/crontabs
chmod 1777 dev/shm run/lock tmp var/tmp
for node in null zero full random urandom tty; do
  touch dev/$node
  mount --bind /dev/$node dev/$node
done
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx
mount -t proc proc proc
mount --bind -o ro proc/sys proc/sys
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup

for files in "$tools" "$folder/files"; do
  tar -C "$files" -c --exclude=share . |
    chroot . tar -x --no-same-owner --keep-directory-symlink --no-overwrite-dir
done

pivot_root . mnt
umount -l /mnt
rm -f /etc/crontab /etc/sudoers.d/* /etc/hostname /etc/hosts
chmod 4755 /usr/bin/sudo /usr/bin/crontab
echo "$3" >/etc/hostname
echo "127.0.0.1 localhost $3" >/etc/hosts
hostname "$3"
sh /prepare.sh
exec env -i container=test setpriv \
  --bounding-set -sys_module,-sys_time,-sys_boot,-sys_rawio,-syslog,-mknod,-audit_control,-audit_read \
  /usr/lib/systemd/systemd --unit=multi-user.target
