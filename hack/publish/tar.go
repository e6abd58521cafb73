package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"time"
)

// epoch is the time of every file, so that equal sources give equal bytes.
var epoch = time.Unix(0, 0).UTC()

type file struct {
	path    string
	mode    int64
	content []byte
}

func newTar(files ...file) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	written := map[string]bool{".": true}
	for _, f := range files {
		if err := writeFolders(writer, path.Dir(f.path), written); err != nil {
			return nil, err
		}
		if err := writer.WriteHeader(&tar.Header{Name: f.path, Mode: f.mode, Size: int64(len(f.content)), ModTime: epoch}); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

func writeFolders(writer *tar.Writer, folder string, written map[string]bool) error {
	if written[folder] {
		return nil
	}
	written[folder] = true
	if err := writeFolders(writer, path.Dir(folder), written); err != nil {
		return err
	}
	return writer.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: folder + "/", Mode: 0o755, ModTime: epoch})
}

func writeTarGz(name string, files ...file) error {
	archive, err := newTar(files...)
	if err != nil {
		return err
	}
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err = writer.Write(archive)
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	if err := os.WriteFile(name, compressed.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Println("Wrote", name)
	return nil
}

// readTarGz reads an archive that holds only regular files.
func readTarGz(name string) (files []file, err error) {
	compressed, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	archive, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	for reader := tar.NewReader(archive); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(reader)
		if err != nil {
			return nil, err
		}
		files = append(files, file{header.Name, header.Mode, content})
	}
}
