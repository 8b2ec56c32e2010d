// Hadoop formats that move bytes unchanged. Through pyspark, the stock text formats lose line ends
// and replace whatever is not UTF-8, and they unpack and split .bz2 files at packed offsets.
// Janino compiles this when Spark starts, so it uses no generics, lambdas or annotations.
package mrdojo;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.LineReader;

public class RawFiles {
    static final int CHUNK_BYTES = 1 << 18;

    static FileSystem systemOf(Path path, Configuration conf) throws IOException {
        FileSystem system = path.getFileSystem(conf);
        // The search for a checksum file fails on a name with a colon.
        if (system instanceof LocalFileSystem) return ((LocalFileSystem) system).getRaw();
        return system;
    }

    /** The splits are given in mrdojo.splits, as one line of "URI start length" for each. */
    public static class Input extends InputFormat {
        public List getSplits(JobContext job) throws IOException {
            Configuration conf = job.getConfiguration();
            List splits = new ArrayList();
            for (String line : conf.getRaw("mrdojo.splits").split("\n")) {
                String[] fields = line.split(" ");
                Path path = new Path(URI.create(fields[0]));
                long start = Long.parseLong(fields[1]);
                long length = Long.parseLong(fields[2]);
                BlockLocation[] homes = systemOf(path, conf).getFileBlockLocations(path, start, 1L);
                String[] hosts = homes.length > 0 ? homes[0].getHosts() : new String[0];
                splits.add(new FileSplit(path, start, length, hosts));
            }
            return splits;
        }

        public RecordReader createRecordReader(InputSplit split, TaskAttemptContext task) {
            return new Reader();
        }
    }

    /** The offset of the first line that starts in a split, then those lines in chunks. */
    public static class Reader extends RecordReader {
        FSDataInputStream stream;
        long position;
        long end;
        byte[] value;

        public void initialize(InputSplit given, TaskAttemptContext task) throws IOException {
            FileSplit split = (FileSplit) given;
            FileSystem system = RawFiles.systemOf(split.getPath(), task.getConfiguration());
            long size = system.getFileStatus(split.getPath()).getLen();
            stream = system.open(split.getPath());
            end = nextLineStart(split.getStart() + split.getLength(), size);
            position = nextLineStart(split.getStart(), size);
            if (position < end) stream.seek(position);
        }

        long nextLineStart(long offset, long size) throws IOException {
            if (offset == 0 || offset >= size) return offset;
            stream.seek(offset - 1);
            return offset - 1 + new LineReader(stream).readLine(new Text(), 0);
        }

        public boolean nextKeyValue() throws IOException {
            if (value == null) {
                value = Long.toString(position).getBytes("US-ASCII");
                return true;
            }
            value = new byte[(int) Math.min((long) RawFiles.CHUNK_BYTES, end - position)];
            stream.readFully(value);
            position += value.length;
            return value.length > 0;
        }

        public Object getCurrentKey() { return null; }

        public Object getCurrentValue() { return value; }

        public float getProgress() { return 0f; }

        public void close() throws IOException {
            if (stream != null) stream.close();
        }
    }

    /** Writes each key's bytes. Hadoop's committer keeps only one attempt of each task. */
    public static class Output extends FileOutputFormat {
        public RecordWriter getRecordWriter(TaskAttemptContext task) throws IOException {
            Path path = getDefaultWorkFile(task, "");
            return new Writer(RawFiles.systemOf(path, task.getConfiguration()).create(path));
        }
    }

    public static class Writer extends RecordWriter {
        final OutputStream stream;

        Writer(OutputStream stream) { this.stream = stream; }

        public void write(Object key, Object value) throws IOException {
            stream.write((byte[]) key);
        }

        public void close(TaskAttemptContext task) throws IOException { stream.close(); }
    }
}
